package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

// Known holds the failures that the user has accepted. It excuses a program only if that
// very program failed, and in that very way. A nil *Known excuses nothing.
type Known struct {
	// States has one for each finding of the folder.
	States []report.Known

	byProgram map[string][]accepted
	causes    map[string]bool
	unchecked map[string]string
}

type accepted struct {
	corpus.Signature
	state int
}

// LoadKnown reads a folder of findings, which may be empty. It checks each one's own program
// again, to tell which are gone; with a checker that has no subject, none is.
func LoadKnown(ctx context.Context, dir string, checker check.Checker) (*Known, error) {
	items, err := os.ReadDir(dir)
	isVisible := func(item os.DirEntry) bool { return !strings.HasPrefix(item.Name(), ".") }
	if dir == "" || err == nil && !slices.ContainsFunc(items, isVisible) {
		return nil, nil
	}
	unchecked, err := readUnchecked(dir)
	if err != nil {
		return nil, err
	}
	entries, err := corpus.Find(dir)
	holdsOnlyUnchecked := errors.Is(err, corpus.ErrNoPrograms) && len(unchecked) > 0
	if err != nil && !holdsOnlyUnchecked {
		return nil, err
	}
	checker.Base, checker.Try = nil, false
	k := &Known{byProgram: map[string][]accepted{}, causes: map[string]bool{}, unchecked: unchecked}
	for i, entry := range entries {
		listed, err := entry.Finding(mir.DefaultMaxFileSize)
		if err != nil {
			return nil, err
		}
		state := report.Known{Path: entry.Name(), Kind: listed.Kind, Cause: listed.Cause, Outdated: len(listed.Failures) == 0}
		signatures := listed.Failures
		if state.Outdated {
			signatures, err = allOwnSignatures(ctx, checker, listed)
		}
		if err == nil {
			state.Gone, err = isGone(ctx, &checker, listed)
		}
		if err != nil {
			return nil, err
		}
		for _, signature := range signatures {
			k.byProgram[signature.Program] = append(k.byProgram[signature.Program], accepted{signature, i})
		}
		k.States, k.causes[listed.Cause.String()] = append(k.States, state), true
	}
	return k, nil
}

func isGone(ctx context.Context, checker *check.Checker, listed *corpus.Finding) (bool, error) {
	if len(checker.Subject) == 0 || listed.Given || listed.Cause.Symptom == corpus.Benchmark {
		return false, nil
	}
	own := check.Case{Before: listed.Before, Input: listed.Input}
	if listed.Source != "" {
		var err error
		own.Source, own.Before, err = compiler.Read(listed.Source, mir.DefaultMaxFileSize)
		if err != nil || checker.Subject.Traits().Compiler == nil {
			return false, nil // nothing tells: the files that it uses are not stored with it
		}
	}
	today, err := checker.Of(ctx, own)
	if err != nil {
		return false, err
	}
	return today.Skipped == "" && today.Find(listed.Kind) == nil && (listed.Kind != corpus.Case || today.Worst() == nil), nil
}

// allOwnSignatures gives them for a program that is only run, and for the same as a user's file, which is tried.
func allOwnSignatures(ctx context.Context, checker check.Checker, listed *corpus.Finding) ([]corpus.Signature, error) {
	run, err := ownSignatures(ctx, &checker, listed)
	if err != nil || listed.Kind == check.Missed {
		return run, err
	}
	checker.Try = true
	tried, err := ownSignatures(ctx, &checker, listed)
	return append(run, tried...), err
}

// ownSignatures works out those of a finding that lists none, as at format 1, for the programs that it holds.
func ownSignatures(ctx context.Context, checker *check.Checker, listed *corpus.Finding) ([]corpus.Signature, error) {
	if listed.Cause.Symptom == corpus.Benchmark {
		signature := corpus.SignatureOf(listed.Before, listed.Input, listed.Kind)
		signature.Amount = math.MaxInt64 // how slow it was is not stored
		return []corpus.Signature{signature}, nil
	}
	then, err := checker.Of(ctx, check.Case{Before: listed.Before, After: listed.After})
	if err != nil {
		return nil, err
	}
	found := then.Find(listed.Kind)
	if listed.Kind == corpus.Case {
		found = then.Worst()
	}
	if found == nil {
		return nil, nil
	}
	signatures := []corpus.Signature{then.Signature(found)}
	if listed.Original == nil || mir.Validate(listed.Original) != nil {
		return signatures, nil
	}
	// How the program failed before it was shrunk was not stored. It must still shrink to the same failure.
	today, err := checker.One(ctx, listed.Original)
	if err != nil || today.Find(found.Kind) == nil {
		return signatures, err
	}
	shrunk := Failure{Checker: checker, Result: today, Kind: found.Kind}.Shrink(ctx, 1, nil)
	if shrunk.Result.Cause(ctx, shrunk.found()) == then.Cause(ctx, found) {
		signatures = append(signatures, today.Signature(today.Find(found.Kind)))
	}
	return signatures, nil
}

// Excuses reports whether a failure was accepted. A finding that excuses one is not gone.
func (k *Known) Excuses(now corpus.Signature) bool {
	if k == nil {
		return false
	}
	excused := false
	for _, was := range k.byProgram[now.Program] {
		if was.Excuses(now) {
			k.States[was.state].Gone, excused = false, true
		}
	}
	return excused
}

// lists reports whether the program failed, in any way, when the findings were accepted.
func (k *Known) lists(now corpus.Signature) bool { return k != nil && k.byProgram[now.Program] != nil }

// leavesUnchecked reports whether it was accepted that a source cannot be checked.
func (k *Known) leavesUnchecked(digest string) bool { return k != nil && k.unchecked[digest] != "" }

// hasCause reports whether a known finding has that cause. That excuses nothing.
func (k *Known) hasCause(cause corpus.Cause) bool { return k != nil && k.causes[cause.String()] }

// Listed returns the states.
func (k *Known) Listed() []report.Known {
	if k == nil {
		return nil
	}
	return k.States
}

// Accept adds a report's findings to the folder of known ones.
func Accept(r *report.Report, dir string) error {
	for _, f := range r.Findings {
		err := f.Save(dir)
		if err != nil {
			return fmt.Errorf("cannot add to %s: %w", dir, err)
		}
		r.Known = slices.DeleteFunc(r.Known, func(k report.Known) bool { return k.Path == f.Folder() })
		r.Known = append(r.Known, report.Known{Path: f.Folder(), Kind: f.Kind, Cause: f.Cause})
	}
	return acceptUnchecked(r.Uncheckable, dir)
}

// ExpectBenchmarks takes the findings on benchmarks for gone, until Excuses meets them.
func (k *Known) ExpectBenchmarks() {
	for i, state := range k.Listed() {
		k.States[i].Gone = state.Gone || state.Cause.Symptom == corpus.Benchmark
	}
}
