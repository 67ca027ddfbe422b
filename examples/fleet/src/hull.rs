//! The outline and the plates of a ship, seen from above with its nose on the right.

use crate::noise::hash;

pub struct Hull {
    seed: u64,
    length: f32,
    beam: f32,
    /// The half-width at even steps from stern to nose, as a share of the most.
    profile: Vec<f32>,
    plate_size: f32,
}

/// The plate that a pixel lies on.
pub struct Plate {
    /// From 0 to 1, and the same all over the plate.
    pub luck: f32,
    /// The distance from its rear or inner edge.
    pub from_seam: f32,
}

impl Hull {
    pub fn new([length, beam]: [u32; 2], seed: u64, sections: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let taper = |section: usize| 1.0 - 0.75 * (section as f32 / sections as f32).powi(2);
        let mut profile: Vec<f32> =
            (0..sections).map(|section| (0.6 + 0.38 * random.f32()) * taper(section)).collect();
        profile.push(0.08);
        Self {
            seed,
            length: length as f32,
            beam: beam as f32,
            profile,
            plate_size: 10.0 + 22.0 * random.f32(),
        }
    }

    pub fn half_width(&self, x: f32) -> f32 {
        let place = x / self.length * (self.profile.len() - 1) as f32;
        let [rear, front] =
            [0, 1].map(|step| self.profile[(place as usize + step).min(self.profile.len() - 1)]);
        (rear + (front - rear) * (place.fract() * 3.0 - 1.0).clamp(0.0, 1.0)) * self.beam / 2.0
    }

    pub fn off_centre(&self, y: f32) -> f32 {
        (y - self.beam / 2.0).abs()
    }

    /// How far a pixel is inside the outline.
    pub fn depth(&self, x: f32, y: f32) -> f32 {
        (self.half_width(x) - self.off_centre(y)).min(x - 1.0).min(self.length - 1.0 - x)
    }

    pub fn plate(&self, x: f32, y: f32) -> Plate {
        let (height, across) = (self.plate_size * 0.6, self.off_centre(y));
        let row = (across / height) as i32;
        let along = x + hash(self.seed, -1, row) * self.plate_size;
        let from_seam = (along % self.plate_size).min(across % height);
        Plate { luck: hash(self.seed, (along / self.plate_size) as i32, row), from_seam }
    }
}
