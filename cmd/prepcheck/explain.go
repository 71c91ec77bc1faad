package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/explain"
	"github.com/prepcheck/prepcheck/report"
)

func explainCommand() *cobra.Command {
	var flags inputFlags
	var value int64
	var function, out string
	var asJSON, asHTML bool
	c := &cobra.Command{
		Use:   "explain FILE",
		Short: "Say where collections flow, and why calls stay generic",
		Long: `Show the values that each newbox flows to, the table of types, and for each
generic collection call the trace back to its origins and what blocks a rewrite.`,
		Example: `  prepcheck explain after.json --value 71
  prepcheck explain after.json --html -o flows.html`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			m, err := flags.read(args[0])
			var traces []explain.Trace
			if err == nil && c.Flags().Changed("value") {
				traces, err = explain.Value(m, flags.entry, function, value)
			}
			var text strings.Builder
			for _, trace := range traces {
				text.WriteString(trace.String())
			}
			switch {
			case err != nil:
				return err
			case asHTML:
				return emit(out, report.ExplanationHTML(pipeline.InputName(args[0]), explain.Module(m, flags.entry), traces))
			case asJSON && traces != nil:
				return emit(out, report.JSON(struct {
					Traces []explain.Trace `json:"traces"`
				}{traces}))
			case asJSON:
				return emit(out, report.JSON(explain.Module(m, flags.entry)))
			case traces == nil:
				text.WriteString(explain.Module(m, flags.entry).String())
			}
			return emit(out, []byte(report.Printable(text.String())))
		},
	}
	c.Flags().Int64Var(&value, "value", 0, "trace only the value with this `id`")
	c.Flags().StringVar(&function, "function", "", "the function that --value is in (default each that has it)")
	c.Flags().BoolVar(&asJSON, "json", false, "write JSON")
	c.Flags().BoolVar(&asHTML, "html", false, "write a page with the control-flow graph drawn")
	c.Flags().StringVarP(&out, "output", "o", "", "write to this `file`")
	c.MarkFlagsMutuallyExclusive("json", "html")
	flags.register(c.Flags())
	return c
}
