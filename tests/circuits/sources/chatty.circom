pragma circom 2.1.0;

template Chatty() {
    signal input a;
    signal output out;
    log("twice", a, "is", 2 * a);
    log();
    log("done");
    out <== a * a;
}

component main = Chatty();
