package main

import (
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/prepcheck/prepcheck/internal/subject/standin"
)

var update = flag.Bool("update", false, "rewrite the golden files in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"prepcheck": main, "standin": standin.Main})
}

// exits runs prepcheck, and requires the exit code that is its first argument.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exited *exec.ExitError
	err := ts.Exec("prepcheck", args[1:]...)
	if errors.As(err, &exited) {
		code = exited.ExitCode()
	} else if err != nil {
		ts.Fatalf("%v", err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d", code)
	}
}

func TestScripts(t *testing.T) {
	programs, err := filepath.Abs("../../corpus/programs")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Condition: func(name string) (bool, error) {
			if name != "race" {
				return false, fmt.Errorf("no condition named %s", name)
			}
			info, _ := debug.ReadBuildInfo()
			return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}), nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PROGRAMS", programs)
			env.Setenv("GORACE", "atexit_sleep_ms=0") // or under -race, each of a thousand processes sleeps a second
			return nil
		},
	})
}
