//! BC7's ways to split a block into subsets, from the Khronos Data Format Specification, "BPTC".

/// One way to split a block.
#[derive(Clone, Copy)]
pub struct Partition {
    /// For each subset, a bit for each of its texels.
    pub members: [u16; 3],
    /// For each subset, the texel whose index is stored without its top bit.
    pub anchors: [u8; 3],
}

/// The partitions into one, two and three subsets.
pub const fn partitions(subsets: usize) -> &'static [Partition] {
    match subsets {
        1 => &const { parse(["Aaaa aaaa aaaa aaaa"]) },
        2 => &const { parse(TWO_SUBSETS) },
        _ => &const { parse(THREE_SUBSETS) },
    }
}

/// Each picture is four rows, with a letter for each texel's subset and a capital at each anchor.
const fn parse<const COUNT: usize>(pictures: [&str; COUNT]) -> [Partition; COUNT] {
    let mut partitions = [Partition { members: [0; 3], anchors: [0; 3] }; COUNT];
    let mut place = 0;
    while place < 16 * COUNT {
        let (number, texel) = (place / 16, place % 16);
        let letter = pictures[number].as_bytes()[texel + texel / 4];
        let subset = (letter.to_ascii_lowercase() - b'a') as usize;
        partitions[number].members[subset] |= 1 << texel;
        if letter.is_ascii_uppercase() {
            partitions[number].anchors[subset] = texel as u8;
        }
        place += 1;
    }
    partitions
}

#[rustfmt::skip]
const TWO_SUBSETS: [&str; 64] = [
    "Aabb aabb aabb aabB", "Aaab aaab aaab aaaB", "Abbb abbb abbb abbB", "Aaab aabb aabb abbB",
    "Aaaa aaab aaab aabB", "Aabb abbb abbb bbbB", "Aaab aabb abbb bbbB", "Aaaa aaab aabb abbB",
    "Aaaa aaaa aaab aabB", "Aabb abbb bbbb bbbB", "Aaaa aaab abbb bbbB", "Aaaa aaaa aaab abbB",
    "Aaab abbb bbbb bbbB", "Aaaa aaaa bbbb bbbB", "Aaaa bbbb bbbb bbbB", "Aaaa aaaa aaaa bbbB",
    "Aaaa baaa bbba bbbB", "AbBb aaab aaaa aaaa", "Aaaa aaaa Baaa bbba", "AbBb aabb aaab aaaa",
    "AaBb aaab aaaa aaaa", "Aaaa baaa Bbaa bbba", "Aaaa aaaa Baaa bbaa", "Abbb aabb aabb aaaB",
    "AaBb aaab aaab aaaa", "Aaaa baaa Baaa bbaa", "AbBa abba abba abba", "AaBb abba abba bbaa",
    "Aaab abbb Bbba baaa", "Aaaa bbbb Bbbb aaaa", "AbBb aaab baaa bbba", "AaBb baab baab bbaa",
    "Abab abab abab abaB", "Aaaa bbbb aaaa bbbB", "Abab baBa abab baba", "Aabb aabb Bbaa bbaa",
    "AaBb bbaa aabb bbaa", "Abab abab Baba baba", "Abba baab abba baaB", "Abab baba baba abaB",
    "AbBb aabb bbaa bbba", "Aaab aabb Bbaa baaa", "AaBb aaba abaa bbaa", "AaBb babb bbab bbaa",
    "AbBa baab baab abba", "Aabb bbaa bbaa aabB", "Abba abba baab baaB", "Aaaa abBa abba aaaa",
    "Abaa bbBa abaa aaaa", "AaBa abbb aaba aaaa", "Aaaa aaBa abbb aaba", "Aaaa abaa Bbba abaa",
    "Abba bbaa baab aabB", "Aabb abba bbaa baaB", "AbBa aabb baab bbaa", "AaBb baab bbaa abba",
    "Abba bbaa bbaa baaB", "Abba aabb aabb baaB", "Abbb bbba baaa aaaB", "Aaab baaa bbba abbB",
    "Aaaa bbbb aabb aabB", "AaBb aabb bbbb aaaa", "AaBa aaba bbba bbba", "Abaa abaa abbb abbB",
];

#[rustfmt::skip]
const THREE_SUBSETS: [&str; 64] = [
    "AabB aabb accb cccC", "AaaB aabb Ccbb cccb", "Aaaa caab Ccbb ccbB", "AccC aacc aabb abbB",
    "Aaaa aaaa Bbcc bbcC", "AabB aabb aacc aacC", "AacC aacc bbbb bbbB", "Aabb aabb Ccbb ccbB",
    "Aaaa aaaa Bbbb cccC", "Aaaa bbbb Bbbb cccC", "Aaaa bbBb cccc cccC", "Aabc aaBc aabc aabC",
    "Abbc abBc abbc abbC", "Abcc aBcc abcc abcC", "AabB abbc bbcc bccC", "AabB caab Ccaa ccca",
    "AaaB aabb abbc bbcC", "AbbB aabb Caab ccaa", "Aaaa bbcc Bbcc bbcC", "AacC aacc aacc bbbB",
    "AbbB abbb accc accC", "AaaB aaab Cccb cccb", "Aaaa aaBb abcc abcC", "Aaaa bbaa CcBa ccba",
    "AbcC aBcc aabb aaaa", "Aabc aabc Bbcc cccC", "Abba bcCb Bccb abba", "Aaaa abBa bcCb bccb",
    "Aacc bbac Bbac aacC", "Abba aBba caac cccC", "Aabb abcc abCc aabB", "Aaaa caaa Ccbb cccB",
    "Aaaa aaac Bbcc bccC", "AccC aacc aabc aabB", "AabB aabc aacc accC", "Abca aBca abCa abca",
    "Aaaa bbBb ccCc aaaa", "Abca bcab CaBc abca", "Abca cabc BCab abca", "Aabb ccaa bbCc aabB",
    "Aabb bbCc ccaa aabB", "AbaB abab cccc cccC", "Aaaa aaaa Cbcb cbcB", "Aacc bBcc aacc bbcC",
    "AacC aabb aacc aabB", "Acca bcCb acca bccB", "Abab ccCc cccc abaB", "Aaaa cbcb Cbcb cbcB",
    "AbaB abab abab cccC", "AccC abbb accc abbB", "Aaac bBbc aaac bbbC", "Aaaa cBbc cbbc cbbC",
    "Accc aBbb abbb accC", "Aaac bbbc Bbbc aaaC", "Abba aBba abba cccC", "Aaaa aaaa cbBc cbbC",
    "Abba aBba cccc cccC", "Aacc aabb aaBb aacC", "Aacc bbcc Bbcc aacC", "Aaaa aaaa aaaa cBbC",
    "AaaC aaab aaac aaaB", "Accc bccc accc BccC", "AbaB cccc cccc cccC", "AbbB cabb Ccab ccca",
];
