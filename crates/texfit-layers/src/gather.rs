//! A few pixels of every layer, for trying many changes to a stack cheaply.

use crate::{
    Bounds, Content, Error, Layer, Mask, Pixels, Size, Stack,
    plane::{Plane, Reader},
};

impl Stack<'_> {
    /// A stack of one row, which holds the visible layers' pixels at `places`, rounded to 8 bits.
    ///
    /// # Panics
    /// Unless the places, each an x and a y, are on the canvas and in reading order.
    pub fn gather(&self, places: &[[u32; 2]]) -> Result<Stack<'static>, Error> {
        assert!(places.is_sorted_by_key(|&[x, y]| (y, x)), "the places are not in reading order");
        let size = Size::new(places.len() as u32, 1);
        Ok(Stack {
            size,
            layers: Gatherer { canvas: self.size, places, row: Bounds::of(size) }.layers(&self.layers)?,
        })
    }
}

struct Gatherer<'p> {
    canvas: Size,
    places: &'p [[u32; 2]],
    row: Bounds,
}

impl Gatherer<'_> {
    fn layers(&self, layers: &[Layer]) -> Result<Vec<Layer<'static>>, Error> {
        layers.iter().map(|layer| self.layer(layer)).collect()
    }

    fn layer(&self, layer: &Layer) -> Result<Layer<'static>, Error> {
        let content = match &layer.content {
            _ if !layer.visible => Content::Pixels(Pixels::empty()),
            Content::Group(layers) => Content::Group(self.layers(layers)?),
            Content::Pixels(Pixels { bounds, planes }) => {
                let [red, green, blue, alpha] = planes.each_ref().map(|plane| self.plane(plane, *bounds, 0));
                Content::Pixels(Pixels { bounds: self.row, planes: Box::new([red?, green?, blue?, alpha?]) })
            }
        };
        let masks = layer.masks.iter().filter(|_| layer.visible).map(
            |&Mask { bounds, outside, density, ref plane }| {
                Ok(Mask { bounds: self.row, outside, density, plane: self.plane(plane, bounds, outside)? })
            },
        );
        let Layer {
            visible,
            opacity,
            fill,
            mode,
            clipped,
            blends_clipped_as_group,
            undrawn,
            is_aseprite,
            ..
        } = *layer;
        let (name, masks) = (layer.name.clone(), masks.collect::<Result<_, Error>>()?);
        Ok(Layer {
            name,
            visible,
            opacity,
            fill,
            mode,
            clipped,
            blends_clipped_as_group,
            masks,
            content,
            undrawn,
            is_aseprite,
        })
    }

    fn plane(&self, plane: &Plane, bounds: Bounds, outside: u8) -> Result<Plane<'static>, Error> {
        let mut reader = Reader::new(plane.clone(), bounds, outside, self.canvas);
        let (mut values, mut scratch) = (vec![0.0; self.canvas.width as usize], Vec::new());
        let mut bytes = Vec::with_capacity(self.places.len());
        for places in self.places.chunk_by(|one, next| one[1] == next[1]) {
            let y = places[0][1] as usize;
            reader.advance(&(y..y + 1))?;
            reader.read(
                y,
                &(places[0][0] as usize..places[places.len() - 1][0] as usize + 1),
                &mut values,
                &mut scratch,
            )?;
            bytes.extend(places.iter().map(|&[x, _]| (values[x as usize] * 255.0 + 0.5) as u8));
        }
        Ok(if bytes.iter().all(|byte| *byte == bytes[0]) {
            Plane::Even(bytes[0])
        } else {
            Plane::Row(bytes.into())
        })
    }
}
