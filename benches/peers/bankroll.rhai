let nights = (-100..100).map(|n| money(n));
let bankroll = nights[150];
let low_nights = 0;
for night in 0..1_000_000 {
    bankroll += nights[night * 11 % 200];
    if bankroll < nights[0] { low_nights += 1; }
}
low_nights
