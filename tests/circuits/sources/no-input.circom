pragma circom 2.0.0;

template Constant() {
    signal output out;
    out <== 42;
}

component main = Constant();
