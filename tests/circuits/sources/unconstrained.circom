pragma circom 2.0.0;

template Anything() {
    signal input a;
    signal input b;
}

component main {public [a]} = Anything();
