# Finds what a build for WebAssembly needs, and names all that is missing. Source it in web/.

TARGET=wasm32-unknown-unknown
BINDGEN_VERSION=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)

first_on_path() {
    for name in "$@"; do command -v "$name" && return; done
    true
}

export CC_wasm32_unknown_unknown=${CC_wasm32_unknown_unknown:-$(first_on_path clang-{22..19} clang)}
export AR_wasm32_unknown_unknown=${AR_wasm32_unknown_unknown:-$(first_on_path llvm-ar-{22..19} llvm-ar)}

has_target() { [ -d "$(rustc --print target-libdir --target $TARGET 2>/dev/null)" ]; }
has_bindgen() { [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $BINDGEN_VERSION" ]; }
has_wasm_opt() { [[ $(wasm-opt --help 2>/dev/null) == *--reorder-functions-by-name* ]]; }
has_clang() { [[ $("$CC_wasm32_unknown_unknown" --print-targets 2>/dev/null) == *wasm32* ]]; }

missing=()
has_target || missing+=("Rust's $TARGET target: rustup target add $TARGET")
has_bindgen || missing+=("wasm-bindgen $BINDGEN_VERSION: cargo install wasm-bindgen-cli --version $BINDGEN_VERSION")
has_wasm_opt || missing+=("wasm-opt, of Binaryen 121 or later: brew install binaryen, or conda install -c conda-forge binaryen")
has_clang || missing+=("clang for WebAssembly, to compile SQLite: apt install clang-19, or brew install llvm")
[ -n "$AR_wasm32_unknown_unknown" ] || missing+=("llvm-ar: apt install llvm-19, or brew install llvm")
command -v npm >/dev/null || missing+=("Node.js 20 or later, with npm: https://nodejs.org")

if [ ${#missing[@]} -gt 0 ]; then
    echo "error: the page cannot be built without" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 1
fi
