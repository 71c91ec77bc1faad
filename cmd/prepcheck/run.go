package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/report"
)

// moduleFlags are for the commands that read one module, and may optimize it.
type moduleFlags struct {
	inputFlags
	passFlags
}

func (f *moduleFlags) register(c *cobra.Command) {
	f.passFlags.register(c.Flags())
	f.inputFlags.register(c.Flags())
}

func (f *moduleFlags) optimize(m *mir.Module) (*mir.Module, error) {
	optimizer, err := f.builtIn(&f.inputFlags)
	if err != nil {
		return nil, err
	}
	return optimizer.Optimize(context.Background(), m)
}

func runCommand() *cobra.Command {
	var flags moduleFlags
	var engine string
	var optimize bool
	c := &cobra.Command{
		Use:   "run FILE [-- ARGUMENT...]",
		Short: "Run a module as Hakorune's VM would",
		Long: `Run a module, with the standard output and exit code that Hakorune's VM gives: the
returned number mod 256, 1 for true, 0 for any other value, and 1 on a trap.
The entry gets the arguments as an array of strings, and env.get sees the environment.
It exits with 2 on bad input, and 3 at a limit or an unsupported instruction.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			name := fuzz.EngineName(engine)
			input, err := flags.input()
			if err != nil {
				return err
			}
			if input.Args != nil && len(args) > 1 {
				return errors.New("the entry gets either a command line, or the arguments of --arg or --input")
			}
			flags.entry = cmp.Or(flags.entry, input.Entry)
			m, err := flags.readProgram(args[0])
			if errors.Is(err, mir.ErrNoEntry) && hako.IsSource(args[0]) { // Hakorune runs a library as an empty program
				warn("%v", err)
				return nil
			}
			if err == nil && optimize {
				m, err = flags.optimize(m)
			}
			err = cmp.Or(err, name.Check())
			if err != nil {
				return err
			}
			ctx := context.Background()
			if name == fuzz.CC { // it has files and a process to clean up
				ctx = interruptible()
			}
			runner := cmp.Or[outcome.Engine](name.Native(wasm.Options{Parallel: true}), interp.Engine{})
			setup := outcome.Setup{
				Entry: flags.entry, Args: outcome.CommandLine(args[1:]...), Env: environment(),
				Limits: flags.limits, Stdout: os.Stdout, Stderr: os.Stderr,
			}
			if flags.inputFile != "" { // it stands for the whole run, as it does in a check
				setup.Env, setup.Answers, setup.MakeUp = map[string]string{}, input.Answers, len(input.Answers) > 0
			}
			if input.Args != nil {
				setup.Args = input.Args
			}
			maps.Copy(setup.Env, input.Env)
			ended := runner.Run(ctx, outcome.Job{Module: m, Setup: setup})[0]
			if ended.End != outcome.Returned {
				warn("%s %s", pipeline.InputName(args[0]), ended.Ending())
				for line := range strings.Lines(ended.Where()) {
					fmt.Fprintln(os.Stderr, report.Printable("  "+strings.TrimSpace(line)))
				}
			}
			if !ended.Conclusive() {
				return exit(exitInconclusive)
			}
			return exit(ended.ExitCode())
		},
	}
	c.Flags().StringVar(&engine, "engine", string(fuzz.Interp), "interp, wasm or cc")
	c.Flags().BoolVar(&optimize, "opt", false, "run the built-in optimizer first")
	flags.register(c)
	flags.registerInput(c.Flags())
	flags.registerLimits(c.Flags(), outcome.Limits{Memory: 2 << 30})
	return c
}

func environment() map[string]string {
	variables := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	return variables
}

func optCommand() *cobra.Command {
	var flags moduleFlags
	var out string
	var asText bool
	c := &cobra.Command{
		Use:   "opt [FILE]",
		Short: "Run the built-in optimizer, as a filter",
		Long: `Optimize a module, from standard input if no FILE is given, and write it as JSON in
the dialect that it came in. With --passes '' it only converts between the forms.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			m, err := flags.read(append(args, "-")[0])
			if err == nil {
				m, err = flags.optimize(m)
			}
			if err != nil {
				return err
			}
			return emitModule(out, m, asText)
		},
	}
	c.Flags().StringVarP(&out, "output", "o", "", "write to this `file`; as text MIR if it ends in .mir")
	c.Flags().BoolVar(&asText, "text", false, "write text MIR")
	flags.register(c)
	return c
}

func buildCommand() *cobra.Command {
	var flags moduleFlags
	var out string
	c := &cobra.Command{
		Use:   "build FILE -o EXE",
		Short: "Optimize a module, and compile it to an executable",
		Long: `Optimize a module, and compile it by way of C to an executable that behaves like
run. It uses $CC, or else cc, and builds for this machine unless $CFLAGS names another.`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			m, err := flags.readProgram(args[0])
			if err == nil {
				m, err = flags.optimize(m)
			}
			err = cmp.Or(err, refuseOverwrite(args[0], out))
			if err != nil {
				return err
			}
			dir, err := os.MkdirTemp("", "prepcheck-")
			if err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(dir) }()
			built := filepath.Join(dir, "program")
			err = (cc.Engine{Options: native.Options{Patient: true}}).Build(interruptible(), built, outcome.Job{Module: m, Setup: outcome.Setup{Entry: flags.entry}})
			if err != nil {
				warn("%v", err)
				return exit(exitInconclusive)
			}
			executable, err := os.ReadFile(built)
			if err == nil {
				err = corpus.WriteFile(out, executable, 0o777)
			}
			return err
		},
	}
	c.Flags().StringVarP(&out, "output", "o", "", "the executable `file` to write")
	_ = c.MarkFlagRequired("output")
	flags.register(c)
	return c
}

func refuseOverwrite(input, output string) error {
	in, inErr := os.Stat(input)
	out, outErr := os.Stat(output)
	if errors.Join(inErr, outErr) == nil && os.SameFile(in, out) {
		return fmt.Errorf("%s is the input; choose another file for -o", output)
	}
	return nil
}
