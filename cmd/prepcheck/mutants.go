package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/report"
)

type hunter struct {
	inputFlags
	seed, seeds, most uint64
	apply             []string
	json              bool
}

// hunted is one planted bug, and its hunt on each seed.
type hunted struct {
	Name  string      `json:"name"`
	Area  string      `json:"area"`
	About string      `json:"about"`
	Hunts []fuzz.Hunt `json:"seeds"`
}

func mutantsCommand() *cobra.Command {
	var h hunter
	c := &cobra.Command{
		Use:   "mutants [NAME...]",
		Short: "Fuzz deliberately wrong rewrites, and say how fast each is caught",
		Long: `Measure the generator on planted bugs. It exits with 1 if one survives.

With --apply it is a wrong optimizer itself, for trying out a set-up. Besides the
names in the table it takes "unguarded", a correctly typed rewrite with no guards.`,
		Example: `  prepcheck mutants --seeds 10
  prepcheck fuzz --checks equiv --optimizer 'prepcheck mutants --apply add-commutes'`,
		RunE: func(_ *cobra.Command, names []string) error {
			if h.apply != nil {
				return h.filter()
			}
			return h.hunt(names)
		},
	}
	c.Flags().Uint64Var(&h.seed, "seed", 1, "the first seed")
	c.Flags().Uint64Var(&h.seeds, "seeds", 1, "the number of seeds")
	c.Flags().Uint64Var(&h.most, "count", 20_000, "the most programs for each bug and seed")
	c.Flags().StringSliceVar(&h.apply, "apply", nil, "apply these bugs to the module on standard input")
	c.Flags().BoolVar(&h.json, "json", false, "print JSON")
	h.register(c.Flags())
	_ = c.Flags().MarkHidden("entry")
	return c
}

func (h *hunter) filter() error {
	chosen, err := mutants.Named(h.apply...)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(chosen, func(m mutants.Mutant) bool { return m.Rewrite == nil }) {
		return errors.New("a bug in the lowering is no rewrite of MIR, so it cannot be applied")
	}
	m, err := h.read("-")
	if err != nil {
		return err
	}
	m, _ = mutants.Combine(chosen...).Optimize(context.Background(), m)
	return emitModule("", m, false)
}

func (h *hunter) hunt(names []string) error {
	chosen, err := mutants.Named(names...)
	if len(names) == 0 {
		chosen = mutants.All()
	}
	if err != nil {
		return err
	} else if h.seeds == 0 || h.seeds > 10000 || h.most == 0 {
		return errors.New("--seeds must be from 1 to 10000, and --count above 0")
	}
	defer collectRarely()()
	group, ctx := errgroup.WithContext(interruptible())
	group.SetLimit(runtime.GOMAXPROCS(0))
	results := make([]hunted, len(chosen))
	var bar progress
	for i, mutant := range chosen {
		bar.show("hunting", i, len(chosen))
		results[i] = hunted{mutant.Name, mutant.Area, mutant.About, make([]fuzz.Hunt, h.seeds)}
		for s := range h.seeds {
			group.Go(func() (err error) {
				results[i].Hunts[s], err = fuzz.HuntMutant(ctx, mutant, h.seed+s, h.most)
				return err
			})
		}
	}
	err = group.Wait()
	bar.clear()
	if err != nil {
		return err
	}
	return h.print(results)
}

func median[T int | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func (h *hunter) print(results []hunted) error {
	rows := [][]string{{"planted bug", "area", "programs: median", "most", "instructions: median", "most", "median time", ""}}
	var allPrograms, allInstructions []int
	survivors := 0
	for _, result := range results {
		var programs, instructions []int
		var times []time.Duration
		for _, hunt := range result.Hunts {
			programs, times = append(programs, hunt.Programs), append(times, hunt.Elapsed)
			instructions = append(instructions, hunt.Instructions)
		}
		most := fmt.Sprint(slices.Max(programs))
		if slices.ContainsFunc(result.Hunts, func(hunt fuzz.Hunt) bool { return !hunt.Caught }) {
			most, survivors = "SURVIVED", survivors+1
		}
		allPrograms, allInstructions = append(allPrograms, programs...), append(allInstructions, instructions...)
		rows = append(rows, []string{
			result.Name, result.Area, fmt.Sprint(median(programs)), most, fmt.Sprint(median(instructions)), fmt.Sprint(slices.Max(instructions)),
			median(times).Round(time.Millisecond).String(), result.About,
		})
	}
	verdict := report.VerdictOf(survivors, 0)
	text := fmt.Appendf(nil, "%s\n%d of %d planted bugs caught on each of %s; programs needed: median %d, most %d; instructions: median %d, most %d\n",
		report.Table(rows), len(results)-survivors, len(results), report.Count(int(h.seeds), "seed"),
		median(allPrograms), slices.Max(allPrograms), median(allInstructions), slices.Max(allInstructions))
	if h.json {
		text = report.JSON(struct {
			Verdict report.Verdict `json:"verdict"`
			Mutants []hunted       `json:"mutants"`
		}{verdict, results})
	}
	err := emit("", text)
	if err != nil {
		return err
	}
	return exit(verdict.ExitCode())
}
