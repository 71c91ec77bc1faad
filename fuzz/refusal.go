package fuzz

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/report"
)

// sampleSize is the number of programs from which a refusal is judged.
const sampleSize = 20

// findRefusal returns nil unless most of the campaign's first programs are refused. It costs
// some runs of the command, so it is asked only when one program has been refused.
func (c *Campaign) findRefusal(ctx context.Context) *report.Refusal {
	refusal := c.sampleRefusals(ctx, c.Generator)
	if refusal == nil {
		return nil
	}
	for _, preset := range []string{"vm", "ordinary"} {
		options := gen.Options{Size: c.Generator.Size, Depth: c.Generator.Depth}
		err := options.Steer(preset, nil)
		if err == nil && c.sampleRefusals(ctx, options) == nil && ctx.Err() == nil {
			refusal.Preset = preset
			break
		}
	}
	return refusal
}

func (c *Campaign) sampleRefusals(ctx context.Context, options gen.Options) *report.Refusal {
	checker := c.Checker
	checker.Checks, checker.Engine, checker.Discard, checker.Try = check.Equiv, nil, true, false
	refusal := &report.Refusal{Sample: sampleSize}
	for index := range uint64(sampleSize) {
		m := gen.Generate(gen.Seed(c.Seed, index), options)
		r, err := checker.Of(ctx, check.Case{Before: m}.Spelt(c.Spellings)[0])
		if err != nil || slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.Runaway }) {
			return nil
		}
		f := r.Refused()
		if f == nil {
			continue
		}
		refusal.Refused++
		if refusal.Message == "" {
			refusal.By, refusal.Message = f.Refuser(), f.Refusal
		}
	}
	if 2*refusal.Refused <= sampleSize {
		return nil
	}
	return refusal
}
