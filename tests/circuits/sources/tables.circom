pragma circom 2.0.0;

// Each instance has its own copy of the table in its code.
template Lookup(table, offset) {
    signal input index;
    signal output out;
    out <-- table[(index + offset) % 100];
}

// The tables differ only in one entry, in the middle of a long run of copies.
template Tables() {
    signal input index;
    signal output out[6];
    var table[100];
    for (var i = 0; i < 100; i++) table[i] = (i - 50) ** i;
    component lookups[6];
    for (var i = 0; i < 6; i++) {
        if (i == 4) table[45] = 7;
        lookups[i] = Lookup(table, i * 25);
        lookups[i].index <== index;
        out[i] <== lookups[i].out;
    }
}

component main = Tables();
