//! The pages of a file, each read on its own, where SQLite would give up at the first fault:
//! <https://sqlite.org/fileformat2.html#b_tree_pages>. No number in the file is trusted.

use std::collections::HashSet;
use std::ops::Range;

use super::record::{Record, Shape, varint};

const FILE_HEADER: usize = 100;
/// The log's tables have no rowid, so SQLite keeps them as it keeps indexes.
const INTERIOR: u8 = 2;
const LEAF: u8 = 10;
/// Only the list of tables, on the first page, is of this type.
const TABLE_LEAF: u8 = 13;
/// Enough for a cell's child, its length and its columns' types.
const CELL_HEAD: usize = 32;

#[derive(Clone, Copy)]
pub struct Image<'b> {
    pub bytes: &'b [u8],
    pub page_size: usize,
}

/// A row that could be read.
pub struct Cell {
    /// Where its payload begins in the file.
    pub at: usize,
    pub payload: Vec<u8>,
}

#[derive(Default)]
pub struct Page {
    pub shape: Option<Shape>,
    pub cells: Vec<Cell>,
    /// In the order of their keys.
    pub children: Vec<usize>,
    /// Whether its cells could all be read, and account for all its space.
    pub is_whole: bool,
    /// Whether it points to more than it has room for, and so perhaps to deleted rows.
    pub is_overfull: bool,
    /// Where in the file the fault would be, if it is not whole.
    pub suspects: Vec<Range<usize>>,
}

impl Page {
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.cells.iter().filter_map(|cell| Record::read(&cell.payload))
    }

    pub fn share(&self) -> i64 {
        self.records().map(|record| record.share()).fold(0, i64::wrapping_add)
    }
}

/// The big-endian number of `length` bytes at `at`.
pub fn number_at(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    let digits = bytes.get(at..at.checked_add(length)?)?;
    Some(digits.iter().fold(0, |number, &digit| number << 8 | usize::from(digit)))
}

impl<'b> Image<'b> {
    /// The header may be wrong about the size of a page, so the one is taken that fits best.
    pub fn of(bytes: &'b [u8]) -> Self {
        let mut best = Self { bytes, page_size: 4096 };
        let mut most = 0;
        for power in 9..=16 {
            let image = Self { bytes, page_size: 1 << power };
            let whole = (2..24).filter(|&number| image.page(number).is_whole).count();
            if whole > most {
                best = image;
                most = whole;
            }
        }
        best
    }

    /// The last one may be cut short.
    pub fn page_count(&self) -> usize {
        self.bytes.len().div_ceil(self.page_size)
    }

    /// Pages are counted from 1.
    fn bytes_of(&self, number: usize) -> Option<&'b [u8]> {
        let rest = self.bytes.get(number.checked_sub(1)?.checked_mul(self.page_size)?..)?;
        Some(&rest[..rest.len().min(self.page_size)])
    }

    pub fn page(&self, number: usize) -> Page {
        let mut page = Page::default();
        if number > 1 && number <= self.page_count() {
            page.is_whole = self.fill(number, &mut page).unwrap_or(false);
        }
        page
    }

    /// Reads what it can into `page`, and gives whether that was all.
    fn fill(&self, number: usize, page: &mut Page) -> Option<bool> {
        let bytes = self.bytes_of(number)?;
        let start = (number - 1) * self.page_size;
        page.suspects.push(start..start + 12);

        let (header, before_length) = match *bytes.first()? {
            INTERIOR => (12, 4),
            LEAF => (8, 0),
            _ => return None,
        };
        let count = number_at(bytes, 3, 2)?.min(self.page_size / 4);
        page.suspects.push(start + 12..start + header + 2 * count);

        let mut used = 0;
        for index in 0..count {
            let offset = number_at(bytes, header + 2 * index, 2)?;
            if before_length > 0 {
                page.children.extend(number_at(bytes, offset, 4));
            }

            match self.cell(bytes, start, offset + before_length) {
                Some((cell, shape, size)) if *page.shape.get_or_insert(shape) == shape => {
                    used += (before_length + size).max(4);
                    page.cells.push(cell);
                }
                _ if offset < bytes.len() => {
                    page.suspects.push(start + offset..start + offset + CELL_HEAD);
                }
                _ => {}
            }
        }
        if before_length > 0 {
            page.children.push(number_at(bytes, 8, 4)?);
        }

        let room = self.room_for_cells(bytes)?;
        page.is_overfull = used > room;
        Some(used == room && page.cells.len() == count)
    }

    /// What the page's header says that its cells take up.
    fn room_for_cells(&self, page: &[u8]) -> Option<usize> {
        let first_cell = match number_at(page, 5, 2)? {
            0 => 1 << 16,
            offset => offset,
        };
        let mut room = self.page_size.checked_sub(first_cell + number_at(page, 7, 1)?)?;

        // The free blocks must ascend, which also ends a chain that goes round in a circle.
        let mut block = number_at(page, 1, 2)?;
        while block != 0 {
            room = room.checked_sub(number_at(page, block + 2, 2)?)?;
            block = number_at(page, block, 2).filter(|&next| next == 0 || next > block)?;
        }
        Some(room)
    }

    /// The cell whose length stands at `offset`, with the bytes that it takes from there on.
    fn cell(&self, page: &[u8], start: usize, offset: usize) -> Option<(Cell, Shape, usize)> {
        let (length, skipped) = varint(page.get(offset..)?)?;
        // Part of a long row may lie beyond a cut, but no row is longer than a file can be.
        let length = usize::try_from(length).ok().filter(|&it| it <= self.bytes.len())?;
        let local = self.local_part(length);

        let at = offset + skipped;
        let mut payload = page.get(at..at + local)?.to_vec();
        let mut size = skipped + local;
        if local < length {
            self.append_overflow(number_at(page, at + local, 4)?, length, &mut payload);
            size += 4;
        }

        let shape = Record::read(&payload)?.shape()?;
        Some((Cell { at: start + at, payload }, shape, size))
    }

    /// How much of a payload is on its cell's own page.
    fn local_part(&self, length: usize) -> usize {
        let most = (self.page_size - 12) * 64 / 255 - 23;
        let least = (self.page_size - 12) * 32 / 255 - 23;
        if length <= most {
            return length;
        }
        let fitted = least + (length - least) % (self.page_size - 4);
        if fitted <= most { fitted } else { least }
    }

    /// What is missing becomes zeros. The row's checksum then fails, but its columns still name it.
    fn append_overflow(&self, first: usize, length: usize, payload: &mut Vec<u8>) {
        let mut next = first;
        while payload.len() < length
            && let Some(page) = self.bytes_of(next).filter(|page| page.len() > 4)
        {
            payload.extend(&page[4..]);
            next = number_at(page, 0, 4).unwrap_or(0);
        }
        payload.resize(length, 0);
    }

    /// The page at which the table or index of this name begins, as the first page has it.
    pub fn root_of(&self, name: &str) -> Option<usize> {
        let page = self.bytes_of(1).filter(|page| page.get(FILE_HEADER) == Some(&TABLE_LEAF))?;
        for index in 0..number_at(page, FILE_HEADER + 3, 2)?.min(Shape::ALL.len() * 2) {
            if let Some(entry) = schema_entry(page, index)
                && entry.raw(1) == name.into()
            {
                return usize::try_from(entry.get::<i64>(3)?).ok();
            }
        }
        None
    }

    /// The pages that are not in use, and may hold deleted rows. None if their list is not sound.
    pub fn free_pages(&self) -> Option<HashSet<usize>> {
        // A header of zeros would read as an empty list.
        number_at(self.bytes, 16, 2).filter(|&page_size| page_size != 0)?;

        let mut free = HashSet::new();
        let mut trunk = number_at(self.bytes, 32, 4)?;
        while trunk != 0 {
            let page = self.bytes_of(trunk).filter(|_| free.insert(trunk))?;
            for index in 0..number_at(page, 4, 4)?.min(self.page_size) {
                free.insert(number_at(page, 8 + 4 * index, 4)?);
            }
            trunk = number_at(page, 0, 4)?;
        }
        (free.len() == number_at(self.bytes, 36, 4)?).then_some(free)
    }
}

fn schema_entry(first_page: &[u8], index: usize) -> Option<Record<'_>> {
    let cell = first_page.get(number_at(first_page, FILE_HEADER + 8 + 2 * index, 2)?..)?;
    let (length, skipped) = varint(cell)?;
    let (_rowid, more) = varint(&cell[skipped..])?;
    Record::read(cell[skipped + more..].get(..usize::try_from(length).ok()?)?)
}
