package fuzz

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	gofuzz "github.com/google/gofuzz"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/campaign/search"
	"github.com/prepcheck/prepcheck/mir"
)

// settingsBytes is the part of a fuzzer's input that chooses the generator's settings.
const settingsBytes = 32

// FromBytes returns the program for an input of go test -fuzz. The first bytes
// vary the options and supply constants; the rest are the generator's choices.
func FromBytes(data []byte, options gen.Options) *mir.Module {
	var settings struct {
		Size, Depth, Spelling uint8
		Without               [3]gen.Features // a feature goes only if all three say so
		Ints                  []int64
		Strings               []string
	}
	split := min(settingsBytes, len(data))
	gofuzz.NewFromGoFuzz(data[:split]).NilChance(0.3).NumElements(1, 4).Fuzz(&settings)
	if options.Size == 0 {
		options.Size = gen.DefaultSize/2 + int(settings.Size)
	}
	if options.Depth == 0 && settings.Depth < 64 {
		options.Depth = 1 + int(settings.Depth)%gen.MaxDepth
	}
	options.Without |= settings.Without[0] & settings.Without[1] & settings.Without[2] &^ gen.Arrays
	options.Ints = append(settings.Ints, options.Ints...)
	for _, s := range settings.Strings {
		options.Strings = append(options.Strings, strings.ToValidUTF8(s, "?"))
	}
	m := gen.Generate(gen.Bytes(data[split:]), options)
	if settings.Spelling%4 == 0 {
		return m.Respelt(mir.UnifiedCalls)
	}
	return m
}

// Target is the body of a go test -fuzz target.
type Target struct {
	Checker   check.Checker
	Generator gen.Options
	// NoSearch keeps to the generator's large programs.
	NoSearch bool
	// Out is the folder that a failing program is saved in; testdata/findings if empty.
	Out string
	// Flags are those that make prepcheck check do as the Checker does.
	Flags string
}

const (
	// numSeeds inputs are what plain go test runs, and what fuzzing starts from.
	numSeeds = 48
	// go test -fuzz kills an input after ten seconds.
	shrinkTime = 4 * time.Second
)

// Seeds returns the inputs that a Target starts from.
func Seeds() [][]byte {
	seeds := make([][]byte, numSeeds)
	for i := range seeds {
		source := gen.Seed(0, uint64(i))
		for range 1024 {
			seeds[i] = append(seeds[i], byte(source.Intn(256)))
		}
	}
	return seeds
}

// Fuzz runs the target.
func (target Target) Fuzz(f *testing.F) {
	SkipMinimizing(f)
	for _, seed := range Seeds() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		err := target.Try(t.Context(), data)
		if err != nil {
			t.Fatal(err)
		}
	})
}

// SkipMinimizing stops go test from minimizing the bytes of inputs, unless -fuzzminimizetime
// is given. It would spend a minute on each that covers new code, and failures are shrunk as programs.
func SkipMinimizing(f *testing.F) {
	const name = "test.fuzzminimizetime"
	given := false
	flag.Visit(func(set *flag.Flag) { given = given || set.Name == name })
	if given {
		return
	}
	err := flag.Set(name, "0x")
	if err != nil {
		f.Fatal(err)
	}
}

// Try checks the program for one input. One input in two stands for a small program, and those near it.
func (target Target) Try(ctx context.Context, data []byte) error {
	if len(data) == 0 || data[0]%2 == 0 || target.NoSearch {
		return target.Check(ctx, FromBytes(data, target.Generator))
	}
	settings := search.Settings{Generator: target.Generator, Waive: target.Checker.Waive}
	return search.Explore(ctx, gen.Bytes(data[1:]), settings, func(m *mir.Module) (*check.Result, error) { return target.check(ctx, m) })
}

// Check checks a program. If it fails, the error shows it shrunk, and how to see it again.
func (target Target) Check(ctx context.Context, m *mir.Module) error {
	_, err := target.check(ctx, m)
	return err
}

func (target Target) check(ctx context.Context, m *mir.Module) (*check.Result, error) {
	checker := target.Checker
	checker.Discard = true
	r, err := checker.One(ctx, m)
	if err != nil {
		return nil, err
	}
	return r, target.describe(ctx, checker, r)
}

// describe returns what is wrong with a result, or nil.
func (target Target) describe(ctx context.Context, checker check.Checker, r *check.Result) error {
	switch {
	case r.Discarded:
		return nil
	case len(r.Findings) == 0 && r.Inconclusive != "":
		return fmt.Errorf("inconclusive: %s\n\n%s", r.Inconclusive, r.Before.Text())
	case len(r.Findings) == 0:
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, shrinkTime)
	defer cancel()
	finding := pipeline.Failure{Checker: &checker, Result: r, Kind: r.Worst().Kind}.Shrink(limited, 1, nil).Finding(ctx)
	out := target.Out
	if out == "" {
		dir, _ := os.Getwd()
		out = filepath.Join(dir, "testdata", "findings")
	}
	finding.Reproduce = strings.TrimSpace(fmt.Sprintf("prepcheck check %q --checks %s %s", finding.PathIn(out), checker.Checks, target.Flags))
	err := finding.Save(out)
	if err != nil {
		finding.Reproduce = "save the text above as program.mir, and check that (" + err.Error() + ")"
	}
	return fmt.Errorf("%s: %s\n\n%s\n%s\nto reproduce: %s", finding.Kind, finding.Message, finding.Before.Text(), finding.Blame, finding.Reproduce)
}
