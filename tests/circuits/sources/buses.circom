pragma circom 2.2.0;

bus Point() {
    signal x;
    signal y;
}

bus Segment() {
    Point() ends[2];
    signal isOpen;
    signal weights[2];
}

// An input of the main component can have no tag.
bus Flag() {
    signal {binary} bit;
}

template Figure() {
    input Point() origin;
    input Segment() segment;
    input Point() corners[2][2];
    input signal scale;
    output signal out[3];
    output Flag() flag;
    flag.bit <== segment.isOpen;
    out[0] <== scale * (origin.x - 2 * origin.y);
    out[1] <== segment.isOpen * (segment.ends[1].x - segment.ends[0].y) + segment.weights[1];
    out[2] <== corners[0][1].x * corners[1][0].y;
}

component main = Figure();
