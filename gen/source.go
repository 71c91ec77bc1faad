package gen

import (
	"math/bits"
	"math/rand/v2"
)

// Source makes the generator's choices. Any series of them gives a valid program.
type Source interface {
	// Intn returns a choice from 0 to n-1; 0 tends to be the simplest.
	Intn(n int) int
	// Section is called before each independent part of the program.
	Section()
}

type seeded struct{ rand.PCG }

// Seed returns the source for the program with that index in the series that a seed starts.
func Seed(seed, index uint64) Source {
	// PCG's streams are alike for seeds that are alike, so both halves are scrambled first.
	s := &seeded{*rand.NewPCG(seed, index)}
	s.Seed(s.Uint64()^index*0x9e3779b97f4a7c15, s.Uint64())
	return s
}

func (s *seeded) Intn(n int) int {
	choice, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(choice)
}

func (*seeded) Section() {}

// sectionBytes is the share of a fuzzer's input that each section gets.
const sectionBytes = 96

type byteSource struct {
	rest, section []byte
	sections      uint64
	filler        Source
}

// Bytes returns a source that takes its choices from a fuzzer's input. Each
// section has its own stretch of bytes, so changing one byte changes one
// statement and leaves the choices of the others where they were. Choices past
// the end of a stretch depend only on the section's number.
func Bytes(data []byte) Source { return &byteSource{rest: data} }

func (s *byteSource) Section() {
	n := min(sectionBytes, len(s.rest))
	s.section, s.rest = s.rest[:n], s.rest[n:]
	s.sections++
	s.filler = Seed(0, s.sections)
}

func (s *byteSource) Intn(n int) int {
	choice := s.filler.Intn(n)
	if len(s.section) > 0 {
		choice, s.section = (choice+int(s.section[0]))%n, s.section[1:]
	}
	return choice
}
