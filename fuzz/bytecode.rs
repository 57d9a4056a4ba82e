//! The bytecode decoder.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if data.starts_with(b"ML\xEFR") {
        vhlo_fuzz::module(data.to_vec().into());
        sample_tells_the_same(data);
        passing_through_changes_nothing(data);
    }
});

/// `info` reads only a sample of a module, unless it is asked for the digest.
fn sample_tells_the_same(data: &[u8]) {
    let Ok(document) = vhlo::Document::from_bytes(data.to_vec().into()) else { return };
    let info = |digest| {
        let mut options = vhlo::info::InfoOptions::default();
        (options.digest, options.most_functions) = (digest, Some(1));
        document.info(&options).ok()?.modules[0].info().cloned()
    };
    if document.verify().is_empty() {
        assert_eq!(info(false), info(true));
    }
}

/// A container's conversion passes the call stacks through, and a module's does not. The bytes may
/// differ only where the input repeats an entry, and then the programs must be equal.
fn passing_through_changes_nothing(data: &[u8]) {
    let Ok(container) = vhlo::Container::open(data.to_vec().into()) else { return };
    let version = vhlo::Version::new(1, 0, 0);
    let read_whole = |bytes: Vec<u8>| {
        let module = vhlo::Module::read(bytes.into()).ok()?.convert(version, &Default::default());
        module.ok()?.encode(&Default::default()).ok().map(|output| output.to_vec())
    };
    let text = |bytes: Vec<u8>| {
        let (mut text, mut options) = (Vec::new(), vhlo::PrintOptions::default());
        options.format = vhlo::Format::Vhlo;
        vhlo::Module::read(bytes.into()).ok()?.print(&options, &mut text).ok().map(|()| text)
    };
    let passed = container.convert(version.into(), &Default::default()).ok();
    let (passed, whole) = (passed.map(|it| it.output.to_vec()), read_whole(data.to_vec()));
    assert!(passed == whole || passed.map(text) == whole.map(text));
}
