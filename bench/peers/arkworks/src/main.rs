//! The native peer. `bench/host/native-peers.ts` describes the protocol.

use std::io::{self, Read, Write};
use std::time::Instant;

fn main() -> io::Result<()> {
    let group = std::env::args().nth(1).expect("usage: arkworks-peer CURVE/GROUP");
    let msm = arkworks_peer::load(&group, &read_frame()?);
    println!("ready");
    while let Ok(scalars) = read_frame() {
        let start = Instant::now();
        let sum = msm(&scalars);
        let ms = start.elapsed().as_secs_f64() * 1e3;
        let hex: String = sum.iter().map(|byte| format!("{byte:02x}")).collect();
        writeln!(io::stdout(), "{ms} {hex}")?;
    }
    Ok(())
}

fn read_frame() -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    io::stdin().read_exact(&mut length)?;
    let mut frame = vec![0; u32::from_le_bytes(length) as usize];
    io::stdin().read_exact(&mut frame)?;
    Ok(frame)
}
