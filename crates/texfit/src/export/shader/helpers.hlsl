float4 texfitFetch(Texture2D source, int2 texel, int level) {
    return source.Load(int3(texel, level));
}

int2 texfitSize(Texture2D source, int level) {
    uint width, height;
    source.GetDimensions(width, height);
    return max(int2(width, height) >> level, int2(1, 1));
}
