pragma circom 2.0.0;

// Its outputs are its inputs, in order.
template Echo() {
    signal input one;
    signal input row[3];
    signal input grid[2][2];
    signal output out[8];
    out[0] <== one;
    for (var i = 0; i < 3; i++) out[1 + i] <== row[i];
    for (var i = 0; i < 4; i++) out[4 + i] <== grid[i \ 2][i % 2];
}

component main = Echo();
