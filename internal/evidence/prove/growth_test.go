package prove_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/mir"
)

// longFunction repeats a piece of code, in which {n} is a value of its own, and {-n} one of the piece before.
func longFunction(piece string, instructions int) *mir.Module {
	var text strings.Builder
	text.WriteString("func f(%1, %2) {\nb0:\n%3 = new ArrayBox()\n%19 = const 1\njump b20\nb20:\n")
	for base := 20; base < 20+10*instructions/strings.Count(piece, ";"); base += 10 {
		pairs := []string{";", "\n", "{-1}", fmt.Sprint(base - 1), "{next}", fmt.Sprint(base + 10)}
		for n := range 10 {
			pairs = append(pairs, fmt.Sprintf("{%d}", n), fmt.Sprint(base+n))
		}
		text.WriteString(strings.NewReplacer(pairs...).Replace(piece))
	}
	text.WriteString("ret %3\n}\nfunc g(%1) {\nb0:\nret %1\n}\n")
	return mir.MustParseText(text.String())
}

var longShapes = map[string]string{
	"arithmetic": "%{0} = const 3;%{1} = %{-1} * %{0};%{2} = %{1} ^ %1;%{9} = %{2} + %{0};",
	"untyped":    "%{0} = const 3;%{1} = field_get %1, x;%{2} = %{1} + %2;call print(%{2});%{3} = call g(%{1});%{9} = %{-1} + %{3};",
	"branches":   "%{0} = const 3;%{1} = %{-1} < %1;branch %{1}, b{1}, b{next};b{1}:\ncall print(%{0});jump b{next};b{next}:\n%{9} = %{-1} + %{0};",
	"stores":     "%{0} = const 3;%{1} = %1 & %{-1};%3.set(%{1}, %{0});%{2} = %3.get(%{-1});call print(%{2});%{9} = %{1} + %{0};",
	"loops":      "%{0} = const 1;jump b{1};b{1}:\n%{9} = phi [%{-1}, b{0}], [%{2}, b{1}];%{2} = %{9} + %{0};%3.push(%{2});%{4} = %1 ^ %{-1};%{3} = %{2} < %{4};branch %{3}, b{1}, b{next};b{next}:\n",
}

func TestWorkIsBoundedByTheSize(t *testing.T) {
	for name, piece := range longShapes {
		before := longFunction(piece, 4000)
		after := optimized(t, before)
		p := prove.New(before, after, prove.Options{})
		got, result := verdict(t, p, nil)
		each := p.Work() / int64(before.Size()+after.Size())
		t.Logf("%s: %s, %d steps for each instruction", name, got, each)
		if got != "proved" || each > 300 {
			t.Errorf("%s: %s after %d steps for each instruction: %s", name, got, each, result.Reason)
		}
	}
}

func TestTheEndOfALongFunctionCounts(t *testing.T) {
	for name, piece := range longShapes {
		before := longFunction(piece, 300)
		after := mir.MustParseText(strings.Replace(before.Text(), "ret %3\n", "ret %2\n", 1))
		if provesAll(t, prove.New(before, after, prove.Options{}), nil) {
			t.Errorf("%s: another result is proved", name)
		}
	}
}

func benchmarkPair(b *testing.B, before *mir.Module) {
	after := optimized(b, before)
	var got string
	var result prove.Result
	start := cpuTime()
	for b.Loop() {
		got, result = verdict(b, prove.New(before, after, prove.Options{}), nil)
	}
	b.ReportMetric((cpuTime()-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
	b.Log(got, result.Reason)
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for these arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkProve(b *testing.B) {
	for _, program := range corpus.Benchmarks() {
		b.Run(filepath.Base(program.Name), func(b *testing.B) { benchmarkPair(b, program.Module()) })
	}
}

func BenchmarkLongFunction(b *testing.B) {
	for name, piece := range longShapes {
		for _, size := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) { benchmarkPair(b, longFunction(piece, size)) })
		}
	}
}
