//! The two resource sections: one lists keys and sizes by owner, and the other holds the data.

use foldhash::{HashMap, HashSet};

use super::Encoder;
use super::writer::Writer;
use crate::base::{Error, Output, Result, limits};
use crate::bytecode::codes::resource;
use crate::ir::{Resource, ResourceGroup, ResourceValue, StrId};

pub(super) struct Resources {
    pub(super) sizes: Vec<u8>,
    pub(super) data: Output,
    /// What `data` must be aligned to in the file.
    pub(super) alignment: u64,
}

/// The groups to write, external ones first. Of the builtin resources, the reference keeps only
/// those that attributes have `named`, in that order.
pub(super) fn to_write(
    groups: &[ResourceGroup],
    builtin: StrId,
    named: &[StrId],
    keeps_indices: bool,
) -> Vec<ResourceGroup> {
    let is_builtin = |group: &ResourceGroup| !group.external && group.owner == builtin;
    let own = groups.iter().filter(|group| is_builtin(group)).flat_map(|group| &group.resources);
    let mut unnamed: HashMap<StrId, &Resource> =
        own.map(|resource| (resource.key, resource)).collect();
    let mut groups: Vec<_> =
        groups.iter().filter(|group| keeps_indices || !is_builtin(group)).cloned().collect();

    let (mut seen, mut resources) = (HashSet::default(), Vec::new());
    for &key in named.iter().filter(|key| seen.insert(**key)) {
        match unnamed.remove(&key) {
            Some(_) if keeps_indices => {}
            Some(resource) => resources.push(resource.clone()),
            None => resources.push(Resource { key, value: ResourceValue::Elided }),
        }
    }
    if !resources.is_empty() {
        groups.push(ResourceGroup { owner: builtin, external: false, resources });
    }
    groups.sort_by_key(|group| !group.external);
    groups
}

impl Encoder<'_> {
    pub(super) fn resources(&mut self) -> Result<Resources> {
        let mut out = Resources { sizes: Vec::new(), data: Output::default(), alignment: 1 };
        let groups = &self.numbering.resources;
        out.sizes.size(groups.iter().filter(|group| group.external).count());
        for group in groups {
            let values =
                group.resources.iter().map(|resource| self.resource(&resource.value, &mut out));
            let written = values.collect::<Result<Vec<_>>>()?;
            out.sizes.varint(match group.external {
                true => self.strings.index(group.owner),
                false => self.numbering.dialect_indices[&group.owner].into(),
            });
            out.sizes.size(written.len());
            for (resource, (size, kind)) in group.resources.iter().zip(written) {
                out.sizes.varint(self.strings.index(resource.key));
                out.sizes.size(size);
                out.sizes.push(kind);
            }
        }
        Ok(out)
    }

    /// Writes the data, and gives its size and kind.
    fn resource(&mut self, value: &ResourceValue, out: &mut Resources) -> Result<(usize, u8)> {
        let (start, mut front) = (out.data.len(), Vec::new());
        let kind = match value {
            ResourceValue::Blob { alignment, data } => {
                if !alignment.is_power_of_two() || *alignment > limits::ALIGNMENT {
                    return Err(Error::unsupported(format!(
                        "a resource has the alignment {alignment}"
                    )));
                }
                out.alignment = out.alignment.max(*alignment);
                front.varint(*alignment);
                front.size(data.len());
                front.align(start, *alignment);
                out.data.tail().extend(front);
                out.data.share(data);
                resource::BLOB
            }
            ResourceValue::Elided => resource::BLOB,
            ResourceValue::Bool(value) => {
                out.data.tail().push((*value).into());
                resource::BOOL
            }
            ResourceValue::String(string) => {
                out.data.tail().varint(self.strings.index(*string));
                resource::STRING
            }
        };
        Ok((out.data.len() - start, kind))
    }
}
