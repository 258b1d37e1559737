//! SQLite's files, on the same disk in memory as all others.

use std::path::Path;
use std::rc::Rc;

use cardsh::page::Disk;
use sqlite_wasm_rs::WasmOsCallback;
use sqlite_wasm_rs::vfs::{
    AccessMode, LockLevel, OpenOptions, OpenRequest, OpenedFile, RegisterVfsError, SQLiteIoMethods,
    SQLiteVfs, SyncOptions, VfsError, VfsErrorCode, VfsFile, VfsResult, VfsStore, register_vfs,
};

use crate::memory::{File, Memory};

#[allow(unsafe_code)]
pub fn keep_files_in(memory: Rc<Memory>) -> Result<(), RegisterVfsError> {
    // SAFETY: a worker has one thread, and the registration is never undone.
    unsafe { register_vfs::<InMemory, InMemory>("cardsh", memory, true) }.map(std::mem::forget)
}

struct InMemory;

struct Handle {
    file: Rc<File>,
    is_writer: bool,
}

fn refusal(code: VfsErrorCode) -> VfsError {
    VfsError::new(code, "refused by the disk in memory".into())
}

fn place(offset: u64) -> VfsResult<usize> {
    offset.try_into().map_err(|_| refusal(VfsErrorCode::Full))
}

impl VfsFile for Handle {
    fn read(&mut self, buffer: &mut [u8], offset: u64) -> VfsResult<usize> {
        let bytes = self.file.bytes();
        let rest = bytes.get(place(offset)?..).unwrap_or_default();
        let length = rest.len().min(buffer.len());
        buffer[..length].copy_from_slice(&rest[..length]);
        Ok(length)
    }

    fn write(&mut self, buffer: &[u8], offset: u64) -> VfsResult<()> {
        let range = place(offset)?..place(offset + buffer.len() as u64)?;
        self.file.change(|bytes| {
            bytes.resize(bytes.len().max(range.end), 0);
            bytes[range].copy_from_slice(buffer);
        });
        Ok(())
    }

    fn truncate(&mut self, size: u64) -> VfsResult<()> {
        let size = place(size)?;
        self.file.change(|bytes| bytes.truncate(size));
        Ok(())
    }

    fn sync(&mut self, _: SyncOptions) -> VfsResult<()> {
        Ok(())
    }

    /// Two connections meet only if one is used inside the other's write, where waiting is no help.
    fn lock(&mut self, level: LockLevel) -> VfsResult<()> {
        match (self.file.writer.get().filter(|_| !self.is_writer), level) {
            (None | Some(LockLevel::Reserved), LockLevel::None | LockLevel::Shared) => {}
            (Some(_), _) => return Err(refusal(VfsErrorCode::Locked)),
            (None, _) => {
                self.is_writer = true;
                self.file.writer.set(Some(level));
            }
        }
        Ok(())
    }

    fn unlock(&mut self, _: LockLevel) -> VfsResult<()> {
        if std::mem::take(&mut self.is_writer) {
            self.file.writer.set(None);
        }
        Ok(())
    }

    fn check_reserved_lock(&self) -> VfsResult<bool> {
        Ok(self.file.writer.get().is_some())
    }

    fn size(&self) -> VfsResult<u64> {
        Ok(self.file.bytes().len() as u64)
    }
}

impl VfsStore for InMemory {
    type File = Handle;
    type AppData = Rc<Memory>;

    fn open_file(memory: &Rc<Memory>, request: OpenRequest<'_>) -> VfsResult<OpenedFile<Handle>> {
        let options = request.options;
        let file = match request.filename.map(|name| Path::new(name.path())) {
            None => Some(File::new(Vec::new())),
            Some(path) => memory.file(path).or_else(|| {
                let file = File::new(Vec::new());
                (options.create() && memory.put(path, Rc::clone(&file)).is_ok()).then_some(file)
            }),
        };
        let file = file.ok_or_else(|| refusal(VfsErrorCode::CantOpen))?;
        Ok(OpenedFile { file: Handle { file, is_writer: false }, access: options.access() })
    }

    fn close_file(
        memory: &Rc<Memory>,
        name: Option<&str>,
        mut handle: Handle,
        options: OpenOptions,
    ) -> VfsResult<()> {
        if let Some(name) = name.filter(|_| options.delete_on_close()) {
            memory.remove(Path::new(name));
        }
        handle.unlock(LockLevel::None)
    }

    fn access(memory: &Rc<Memory>, name: &str, _: AccessMode) -> VfsResult<bool> {
        Ok(memory.file(Path::new(name)).is_some())
    }

    fn full_pathname(memory: &Rc<Memory>, name: &str) -> VfsResult<String> {
        Ok(memory.real_path(Path::new(name)).to_string_lossy().into_owned())
    }

    fn delete_file(memory: &Rc<Memory>, name: &str, _: bool) -> VfsResult<()> {
        memory.remove(Path::new(name));
        Ok(())
    }
}

impl SQLiteIoMethods for InMemory {
    type Store = Self;
}

impl SQLiteVfs<Self> for InMemory {
    type Os = WasmOsCallback;

    fn os(_: &Rc<Memory>) -> &WasmOsCallback {
        &WasmOsCallback
    }
}
