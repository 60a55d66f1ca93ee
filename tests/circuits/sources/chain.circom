pragma circom 2.0.0;

template Round(constant) {
    signal input state;
    signal input word;
    signal output out;
    signal sum;
    signal square;
    sum <== state + 3 * word + constant;
    square <== sum * sum;
    out <== square * sum - word;
}

// Absorbs a secret, a word a round. Its sums are linear constraints, which --O2 removes.
template Chain(words, rounds) {
    signal input salt;
    signal input secret[words];
    signal output digest;
    component round[rounds];
    for (var i = 0; i < rounds; i++) {
        round[i] = Round(7 ** (40 + i));
        if (i == 0) {
            round[i].state <== salt;
        } else {
            round[i].state <== round[i - 1].out;
        }
        round[i].word <== secret[i % words];
    }
    digest <== round[rounds - 1].out;
}

component main {public [salt]} = Chain(3, 20);
