//! The native peers. `bench/host/native-peers.ts` describes the protocol.

mod blst_msm;
mod snarkrs;

use std::io::{self, Read, Write};
use std::time::Instant;

/// Takes a frame to its answer's bytes.
type Work = Box<dyn Fn(&[u8]) -> Vec<u8>>;

fn main() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [peer, setting] = &arguments[..] else { panic!("usage: native-peers PEER SETTING") };
    let first = read_frame()?;
    let work = match peer.as_str() {
        "arkworks" => arkworks_peer::load(setting, &first),
        "blst" => blst_msm::load(&first),
        "snarkrs" => snarkrs::load(setting.parse().expect("a number of threads"), first),
        _ => panic!("unknown peer {peer}"),
    };
    println!("ready");
    while let Ok(frame) = read_frame() {
        let start = Instant::now();
        let answer = work(&frame);
        let ms = start.elapsed().as_secs_f64() * 1e3;
        let hex: String = answer.iter().map(|byte| format!("{byte:02x}")).collect();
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
