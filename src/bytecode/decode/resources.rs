//! The two resource sections: one lists keys and sizes by owner, and the other holds the data.

use super::Decoder;
use super::field::Table;
use super::reader::Reader;
use super::sections::Sections;
use crate::base::{Error, Result};
use crate::bytecode::Section;
use crate::bytecode::codes::resource;
use crate::ir::{Resource, ResourceGroup, ResourceValue};

impl Decoder {
    pub(super) fn resources(&mut self, sections: &Sections<'_>) -> Result<Vec<ResourceGroup>> {
        let mut groups = Vec::new();
        if sections.get(Section::ResourceSizes).or(sections.get(Section::Resources)).is_none() {
            return Ok(groups);
        }
        let mut sizes = sections.required(Section::ResourceSizes)?;
        let mut data = sections.required(Section::Resources)?;
        let externals = sizes.count("the number of external resource groups")?;
        while groups.len() < externals || !sizes.rest.is_empty() {
            let (external, what) = (groups.len() < externals, "the owner of a resource group");
            let dialects = &self.layout.dialects;
            let owner = match external {
                true => self.string(&mut sizes, what)?,
                false => dialects[sizes.index(what, Table::Dialects, dialects.len())?].name,
            };
            let resources = sizes.list(|sizes| self.resource(sizes, &mut data))?.into_vec();
            if !external {
                self.resource_keys.extend(resources.iter().map(|resource| resource.key));
            }
            groups.push(ResourceGroup { owner, external, resources });
        }
        data.finish()?;
        Ok(groups)
    }

    fn resource(&mut self, sizes: &mut Reader<'_>, data: &mut Reader<'_>) -> Result<Resource> {
        let key = self.string(sizes, "the key of a resource")?;
        let mut entry = data.part(sizes.varint("the size of a resource")?, data.owner)?;
        let value = match sizes.byte("the kind of a resource")? {
            resource::BLOB if entry.rest.is_empty() => ResourceValue::Elided,
            resource::BLOB => {
                let alignment = entry.varint("the alignment of a blob")?;
                let len = entry.count("the length of a blob")?;
                entry.align(alignment)?;
                let data = entry.source.bytes.share(entry.bytes("the data of a blob", len)?);
                ResourceValue::Blob { alignment, data }
            }
            resource::BOOL => ResourceValue::Bool(entry.byte("a boolean")? != 0),
            resource::STRING => ResourceValue::String(self.string(&mut entry, "a string")?),
            kind => {
                let problem = format!("no resource is of kind {kind}");
                return Err(Error::malformed(problem).at(sizes.offset() - 1));
            }
        };
        entry.finish()?;
        Ok(Resource { key, value })
    }
}
