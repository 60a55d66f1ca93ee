// Command gnark-peer runs gnark-crypto's MSM on one thread, from bytes to bytes, with the bases decoded beforehand.
// bench/host/native-peers.ts describes the protocol.
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	bls12381 "github.com/consensys/gnark-crypto/ecc/bls12-381"
	"github.com/consensys/gnark-crypto/ecc/bn254"
)

const scalarBytes = 32

type decoder interface{ Decode(any) error }

type point[P any] interface {
	*P
	Marshal() []byte
}

type scalar[S any] interface {
	*S
	SetBytesCanonical([]byte) error
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gnark-peer CURVE/GROUP")
	}
	runtime.GOMAXPROCS(1)
	frame, err := readFrame()
	check(err)
	points := bytes.NewReader(frame)

	switch os.Args[1] {
	case "bls12-377/g1":
		serve(points, bls12377.NewDecoder(points, bls12377.NoSubgroupChecks()), (*bls12377.G1Affine).MultiExp)
	case "bls12-377/g2":
		serve(points, bls12377.NewDecoder(points, bls12377.NoSubgroupChecks()), (*bls12377.G2Affine).MultiExp)
	case "bls12-381/g1":
		serve(points, bls12381.NewDecoder(points, bls12381.NoSubgroupChecks()), (*bls12381.G1Affine).MultiExp)
	case "bls12-381/g2":
		serve(points, bls12381.NewDecoder(points, bls12381.NoSubgroupChecks()), (*bls12381.G2Affine).MultiExp)
	case "bn254/g1":
		serve(points, bn254.NewDecoder(points, bn254.NoSubgroupChecks()), (*bn254.G1Affine).MultiExp)
	case "bn254/g2":
		serve(points, bn254.NewDecoder(points, bn254.NoSubgroupChecks()), (*bn254.G2Affine).MultiExp)
	default:
		log.Fatalf("unknown group %s", os.Args[1])
	}
}

func serve[P, S any, PointPtr point[P], ScalarPtr scalar[S]](
	points *bytes.Reader,
	from decoder,
	multiExp func(*P, []P, []S, ecc.MultiExpConfig) (*P, error),
) {
	var bases []P
	for points.Len() > 0 {
		var base P
		check(from.Decode(&base))
		bases = append(bases, base)
	}
	fmt.Println("ready")

	for {
		frame, err := readFrame()
		if err != nil {
			return
		}
		start := time.Now()
		scalars := make([]S, len(frame)/scalarBytes)
		for i := range scalars {
			check(ScalarPtr(&scalars[i]).SetBytesCanonical(frame[i*scalarBytes:][:scalarBytes]))
		}
		sum, err := multiExp(new(P), bases, scalars, ecc.MultiExpConfig{NbTasks: 1})
		check(err)
		encoded := PointPtr(sum).Marshal()
		fmt.Printf("%f %x\n", time.Since(start).Seconds()*1e3, encoded)
	}
}

func readFrame() ([]byte, error) {
	var length uint32
	if err := binary.Read(os.Stdin, binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	frame := make([]byte, length)
	_, err := io.ReadFull(os.Stdin, frame)
	return frame, err
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
