package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/gen/hakogen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

// generatorFlags steer the generator.
type generatorFlags struct {
	gen.Options
	seed     uint64
	preset   string
	features []string
}

func (f *generatorFlags) register(c *cobra.Command) {
	flags := c.Flags()
	flags.Uint64Var(&f.seed, "seed", 1, "what the programs follow from")
	flags.IntVar(&f.Size, "size", gen.DefaultSize, "roughly the number of instructions in a program")
	flags.IntVar(&f.Depth, "depth", gen.MaxDepth, "the deepest that loops nest")
	flags.StringVar(&f.preset, "preset", "", "ordinary for ordinary arguments only, vm for what Hakorune's VM runs faithfully, or default")
	flags.StringSliceVar(&f.features, "features", nil, "features for every program to have, or with a - before, for none: see prepcheck gen --help")
}

func (f *generatorFlags) options() (gen.Options, error) {
	err := errors.Join(f.Check(), f.Steer(f.preset, f.features))
	return f.Options, err
}

func genCommand() *cobra.Command {
	var flags generatorFlags
	var index uint64
	var spelling string
	var asText, asSource bool
	var features [][]string
	for _, feature := range gen.FeatureList {
		features = append(features, []string{"  " + feature.Name, feature.About})
	}
	c := &cobra.Command{
		Use:   "gen --seed N",
		Short: "Print one random module",
		Long:  "Print one random module, as fuzz makes them.\n\nFeatures:\n" + strings.TrimRight(report.Table(features), "\n"),
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			options, err := flags.options()
			spellings, spellingErr := mir.ParseSpellings(spelling)
			err = cmp.Or(err, spellingErr)
			if err != nil {
				return err
			}
			if asSource {
				return say(hako.Print(hakogen.Generate(gen.Seed(flags.seed, index), fuzz.SourceOptions(options))))
			}
			return emitModule("", gen.Generate(gen.Seed(flags.seed, index), options).Respelt(spellings[0]), asText)
		},
	}
	flags.register(c)
	c.Flags().Uint64Var(&index, "index", 0, "which of the seed's programs to print")
	c.Flags().StringVar(&spelling, "spelling", "", "compact, sorted, indented or unified (default compact)")
	c.Flags().BoolVar(&asText, "text", false, "write text MIR")
	c.Flags().BoolVar(&asSource, "source", false, "write a program in Hakorune source, as fuzz --compiler makes them at first")
	for _, forMIR := range []string{"text", "spelling", "preset", "features"} {
		c.MarkFlagsMutuallyExclusive("source", forMIR)
	}
	return c
}
