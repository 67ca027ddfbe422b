//! Descriptors: the trees of keys and values that hold a fill's colour and a layer's effects.

use super::header::unicode_string;
use crate::{
    Error,
    cursor::BigEndian,
    error::{damaged, ensure},
};

/// Real ones are five or six deep.
const MAX_DEPTH: usize = 32;

pub enum Value<'a> {
    /// The items of a list have empty keys.
    Items(Vec<(&'a [u8], Value<'a>)>),
    Number(f64),
    Switch(bool),
    Other,
}

impl<'a> Value<'a> {
    /// Reads a descriptor with its version.
    pub fn read(mut data: BigEndian<'a>) -> Result<Self, Error> {
        data.u32()?;
        object(&mut data, 0)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Items(items) = self else { return None };
        items.iter().find(|(own, _)| *own == key.as_bytes()).map(|(_, value)| value)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        if let Self::Number(number) = self.get(key)? { Some(*number) } else { None }
    }

    pub fn is_off(&self, key: &str) -> bool {
        matches!(self.get(key), Some(Self::Switch(false)))
    }

    /// Whether `key` is switched on, here or at any depth.
    pub fn is_on_anywhere(&self, key: &str) -> bool {
        let Self::Items(items) = self else { return false };
        matches!(self.get(key), Some(Self::Switch(true)))
            || items.iter().any(|(_, item)| item.is_on_anywhere(key))
    }
}

fn id<'a>(data: &mut BigEndian<'a>) -> Result<&'a [u8], Error> {
    let length = data.length(false)?;
    data.take(if length == 0 { 4 } else { length })
}

fn class<'a>(data: &mut BigEndian<'a>) -> Result<&'a [u8], Error> {
    unicode_string(data)?;
    id(data)
}

fn object<'a>(data: &mut BigEndian<'a>, depth: usize) -> Result<Value<'a>, Error> {
    class(data)?;
    let items = (0..data.u32()?).map(|_| Ok((id(data)?, value(data, depth + 1)?)));
    items.collect::<Result<_, _>>().map(Value::Items)
}

fn value<'a>(data: &mut BigEndian<'a>, depth: usize) -> Result<Value<'a>, Error> {
    ensure(depth <= MAX_DEPTH, "a descriptor is too deep")?;
    match &data.array()? {
        b"Objc" | b"GlbO" => object(data, depth),
        b"VlLs" => {
            let items = (0..data.u32()?).map(|_| Ok((&[][..], value(data, depth + 1)?)));
            items.collect::<Result<_, _>>().map(Value::Items)
        }
        b"doub" => data.f64().map(Value::Number),
        b"UntF" => data.take(4).and_then(|_unit| data.f64()).map(Value::Number),
        b"long" => data.i32().map(|number| Value::Number(number.into())),
        b"bool" => data.u8().map(|byte| Value::Switch(byte != 0)),
        b"comp" => data.u64().map(|_| Value::Other),
        b"TEXT" => unicode_string(data).map(|_| Value::Other),
        b"enum" => id(data).and_then(|_| id(data)).map(|_| Value::Other),
        b"type" | b"GlbC" => class(data).map(|_| Value::Other),
        b"alis" | b"tdta" => data.section(false).map(|_| Value::Other),
        _ => Err(damaged("a descriptor has an unknown type")),
    }
}
