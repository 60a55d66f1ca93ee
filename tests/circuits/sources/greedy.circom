pragma circom 2.0.0;

function spin(turns) {
    var value = 3;
    for (var i = 0; i < turns; i++) value = value * value + 1;
    return value;
}

function descend(depth) {
    var frame[2000];
    frame[0] = depth;
    if (depth == 0) return 0;
    return descend(depth - 1) + frame[0];
}

// Takes as much time and memory as its inputs ask for.
template Greedy() {
    signal input turns;
    signal input depth;
    signal output out;
    log(1);
    out <-- spin(turns) + descend(depth);
}

component main = Greedy();
