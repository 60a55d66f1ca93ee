pragma circom 2.0.0;

// In the public `year`, someone born in the secret `birthYear` turns 18 or more.
template Adult() {
    signal input year;
    signal input birthYear;
    signal bits[7];

    // A negative number is a huge one in the field, and has no seven bits.
    var yearsOver = year - birthYear - 18;
    var sum = 0;
    for (var i = 0; i < 7; i++) {
        bits[i] <-- (yearsOver >> i) & 1;
        bits[i] * (bits[i] - 1) === 0;
        sum += bits[i] * 2 ** i;
    }
    sum === yearsOver;
}

component main { public [year] } = Adult();
