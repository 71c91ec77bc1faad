// Command prepcheck checks optimizers of Hakorune's MIR. It holds flags and printing, nothing else.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/report"
)

// The exit codes that are no verdict of a report.
const (
	exitBadInput     = 2
	exitInconclusive = 3
)

// exit ends the program with a code, once all has been said.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// version is set by the linker in a release.
var version string

func versionText() string {
	info, ok := debug.ReadBuildInfo()
	if ok && version == "" {
		return info.Main.Version
	}
	return version
}

func main() { os.Exit(execute()) }

func execute() int {
	collectInTime()
	root := &cobra.Command{
		Use:   "prepcheck",
		Short: "Differential fuzzing and verification for optimizers of Hakorune's MIR",
		Long: `prepcheck runs MIR programs on a reference interpreter and, optimized, as native
code. It asks whether they still mean the same, whether every hot collection
call was rewritten, and how fast they are against C.

FILE is MIR JSON, text MIR (.mir) or Hakorune source (.hako); - is MIR on standard input.
Exit codes, except for run: 0 passed, 1 found something, 2 bad input or usage,
3 inconclusive.`,
		Example: `  prepcheck fuzz --count 2000
  prepcheck check before.json after.json
  prepcheck verify --optimizer './my-optimizer --fast'`,
		Version: versionText(), SilenceUsage: true, SilenceErrors: true, PersistentPreRunE: refuseClashes,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(verifyCommand(), fuzzCommand(), checkCommand(), proveCommand(), shrinkCommand(), explainCommand(), benchCommand(),
		runCommand(), optCommand(), buildCommand(), genCommand(), corpusCommand(), mutantsCommand(), mergeCommand(), initCommand())
	addCompletion(root)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error { return fmt.Errorf("%w; see %s --help", err, c.CommandPath()) })
	err := guarded(root.Execute)
	var code exit
	if err == nil || errors.As(err, &code) {
		return int(code)
	}
	warn("%v", err)
	command, _, _ := root.Find(os.Args[1:])
	reportFailure(command, err)
	var internal *pipeline.InternalError
	if errors.As(err, &internal) || errors.Is(err, cc.ErrNoCompiler) || errors.Is(err, errInterrupted) || errors.As(err, &bench.Inconclusive{}) {
		return exitInconclusive
	}
	return exitBadInput
}

// guarded turns a panic into an internal error.
func guarded(run func() error) (err error) {
	defer func() { err = cmp.Or(pipeline.Recovered(recover()), err) }()
	return run()
}

func warn(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "prepcheck: "+report.Printable(fmt.Sprintf(format, args...)))
}
