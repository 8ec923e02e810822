//! A cache of program binaries on disk.
//!
//! An entry is one file, named by the hash of its key. It holds a checksum of the rest, the whole
//! key, a binary for each device, and the argument info of each kernel.

#![cfg(selected = "clCreateProgramWithSource")]
#![cfg(selected = "clCreateProgramWithBinary")]
#![cfg(selected = "clBuildProgram")]
#![cfg(selected = "clCreateKernelsInProgram")]
#![cfg(selected = "CL_CONTEXT_DEVICES")]
#![cfg(selected = "CL_DEVICE_NAME")]
#![cfg(selected = "CL_DEVICE_VERSION")]
#![cfg(selected = "CL_DRIVER_VERSION")]
#![cfg(selected = "CL_PROGRAM_BINARIES")]
#![cfg(selected = "CL_PROGRAM_BINARY_SIZES")]

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

use super::*;

/// The first field of every key. An entry of another format is rebuilt.
const CACHE_FORMAT: &str = "clbind program cache 1";

/// In an entry, a [`Storage`] is its position here.
const STORAGES: [Storage; 4] =
    [Storage::Private, Storage::Local, Storage::GlobalOrConstant, Storage::ImageOrPipe];

impl Context {
    /// Like [`Self::build_source`], but keeps the binaries in `folder`, and loads them next time.
    ///
    /// An entry is keyed by the source, the files that it includes, the options, the devices and
    /// their drivers. One that is damaged, or that the driver rejects, is built again and replaced.
    /// Threads and processes can share a folder, since an entry appears whole or not at all.
    ///
    /// The program is built without the cache if the folder cannot be written, or if the files that
    /// it includes cannot be known, as when a macro names one.
    ///
    /// # Safety
    ///
    /// Only those whom you trust may be able to write to `folder`: a driver may run a binary in
    /// this process, or crash on it. The checksum finds accidents, not forgeries.
    pub unsafe fn build_source_cached(
        &self,
        source: &str,
        options: &str,
        folder: impl AsRef<Path>,
    ) -> Result<Program> {
        let devices = self.devices()?;
        let Some(key) = self.cache_key(&devices, source, options)? else {
            return self.build_source(source, options);
        };
        let path = folder.as_ref().join(format!("{:016x}.clbin", hash_of(&key)));
        let entry = fs::read(&path).ok().and_then(|file| CacheEntry::decode(&file, &key));
        // SAFETY: this driver made the binaries, and the caller trusts all who can write them.
        if let Some(Ok(program)) = entry.map(|it| unsafe { it.load(self, &devices, options) }) {
            return Ok(program);
        }

        let program = self.build_source(source, options)?;
        // An included file may have changed while the compiler ran.
        let is_current = self.cache_key(&devices, source, options)?.as_ref() == Some(&key);
        if let Some(entry) = is_current.then(|| CacheEntry::of(&program, &devices)).flatten() {
            // The program is of use even if it cannot be stored.
            let _ = write_atomically(&path, &entry.encode(&key));
        }
        Ok(program)
    }

    /// All that the binaries depend on, or `None` if that cannot be known.
    #[inline]
    fn cache_key(
        &self,
        devices: &[Device],
        source: &str,
        options: &str,
    ) -> Result<Option<Vec<u8>>> {
        let Some(included) = included_files(source, options) else { return Ok(None) };
        let platform = self.platform();
        let mut key = FieldWriter::default();
        key.field(CACHE_FORMAT);
        key.field(platform.name()?);
        key.field(platform.version()?);
        key.number(devices.len());
        for device in devices {
            key.field(device.name()?);
            key.field(device.version()?);
            key.field(device.driver_version()?);
        }
        key.field(options);
        key.field(source);
        for file in included {
            key.field(file.path.as_os_str().as_encoded_bytes());
            key.field(file.contents);
        }
        Ok(Some(key.0))
    }
}

struct CacheEntry {
    /// In the order of the context's devices.
    binaries: Vec<Vec<u8>>,
    kernels: Vec<DeclaredKernel>,
}

impl CacheEntry {
    /// `None` if the driver has no binary for one of the devices.
    #[inline]
    fn of(program: &Program, devices: &[Device]) -> Option<Self> {
        let mut own_binaries = program.binaries().ok()?;
        let own_devices = program.devices().ok()?;
        let mut binaries = Vec::new();
        for device in devices {
            let binary = own_binaries.get_mut(own_devices.iter().position(|own| own == device)?)?;
            binaries.push(Some(std::mem::take(binary)).filter(|binary| !binary.is_empty())?);
        }
        let mut kernels = Vec::new();
        for kernel in program.create_kernels().ok()? {
            if let Some(parameters) = kernel.declarations() {
                kernels.push(DeclaredKernel { name: kernel.function_name().ok()?, parameters });
            }
        }
        Some(Self { binaries, kernels })
    }

    #[inline]
    unsafe fn load(self, context: &Context, devices: &[Device], options: &str) -> Result<Program> {
        let devices: Vec<_> = devices.iter().collect();
        let binaries: Vec<_> = self.binaries.iter().map(Vec::as_slice).collect();
        // SAFETY: as the caller promises.
        let program = unsafe { context.create_program_with_binary(&devices, &binaries)? };
        // Some options, such as those for precision, also bear on the last steps of a build.
        program.build(&[], options)?;
        Ok(program.with_declared_kernels(self.kernels))
    }

    #[inline]
    fn encode(&self, key: &[u8]) -> Vec<u8> {
        let mut body = FieldWriter::default();
        body.field(key);
        body.number(self.binaries.len());
        self.binaries.iter().for_each(|binary| body.field(binary));
        body.number(self.kernels.len());
        for kernel in &self.kernels {
            body.field(&kernel.name);
            body.number(kernel.parameters.len());
            for Declaration { name, type_name, storage } in &kernel.parameters {
                body.field(name);
                body.field(type_name);
                body.number(STORAGES.iter().take_while(|other| *other != storage).count());
            }
        }
        [&hash_of(&body.0).to_le_bytes()[..], &body.0].concat()
    }

    /// `None` if the file is damaged, or belongs to another key.
    #[inline]
    fn decode(file: &[u8], key: &[u8]) -> Option<Self> {
        let (checksum, body) = file.split_first_chunk()?;
        let mut fields = FieldReader(body);
        if u64::from_le_bytes(*checksum) != hash_of(body) || fields.field()? != key {
            return None;
        }
        let mut entry = Self { binaries: Vec::new(), kernels: Vec::new() };
        for _ in 0..fields.number()? {
            entry.binaries.push(fields.field()?.to_vec());
        }
        for _ in 0..fields.number()? {
            let mut kernel = DeclaredKernel { name: fields.text()?, parameters: Vec::new() };
            for _ in 0..fields.number()? {
                kernel.parameters.push(Declaration {
                    name: fields.text()?,
                    type_name: fields.text()?,
                    storage: *STORAGES.get(fields.number()?)?,
                });
            }
            entry.kernels.push(kernel);
        }
        Some(entry)
    }
}

/// Writes numbers as 64 bits in little-endian order, and fields as their length and their bytes.
#[derive(Default)]
struct FieldWriter(Vec<u8>);

impl FieldWriter {
    #[inline]
    fn number(&mut self, number: usize) {
        self.0.extend_from_slice(&(number as u64).to_le_bytes());
    }

    fn field(&mut self, bytes: impl AsRef<[u8]>) {
        self.number(bytes.as_ref().len());
        self.0.extend_from_slice(bytes.as_ref());
    }
}

/// Reads what a [`FieldWriter`] wrote.
struct FieldReader<'a>(&'a [u8]);

impl<'a> FieldReader<'a> {
    #[inline]
    fn number(&mut self) -> Option<usize> {
        let (number, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        u64::from_le_bytes(*number).try_into().ok()
    }

    #[inline]
    fn field(&mut self) -> Option<&'a [u8]> {
        let len = self.number()?;
        let (field, rest) = self.0.split_at_checked(len)?;
        self.0 = rest;
        Some(field)
    }

    #[inline]
    fn text(&mut self) -> Option<String> {
        String::from_utf8(self.field()?.to_vec()).ok()
    }
}

/// Another version of Rust may hash in another way, which costs one build.
#[inline]
fn hash_of(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// Writes a file beside `path`, and renames it. What a crash leaves of it fails the checksum.
#[inline]
fn write_atomically(path: &Path, contents: &[u8]) -> std::io::Result<()> {
    use std::hash::{BuildHasher, RandomState};
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Processes in different containers can have the same ID, so the name is random.
    let draft = path.with_extension(format!("{:016x}.tmp", RandomState::new().hash_one(())));
    let written = fs::write(&draft, contents).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}
