package prepcheck_test

import (
	"fmt"
	"testing"

	"github.com/prepcheck/prepcheck"
	"github.com/prepcheck/prepcheck/aotprep"
)

func BenchmarkTest(b *testing.B) {
	for _, programs := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(programs), func(b *testing.B) {
			for b.Loop() {
				prepcheck.Test(b, aotprep.Optimizer{}, prepcheck.Programs(programs))
			}
		})
	}
}

func BenchmarkReplay(b *testing.B) {
	for b.Loop() {
		prepcheck.Replay(b, aotprep.Optimizer{}, "corpus/programs")
	}
}
