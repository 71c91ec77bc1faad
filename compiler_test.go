package prepcheck_test

import (
	"os"
	"testing"

	"github.com/prepcheck/prepcheck"
	"github.com/prepcheck/prepcheck/internal/subject/standin"
)

func TestMain(m *testing.M) {
	if os.Getenv(standin.BugsVariable) != "" { // the executable is being run as a compiler
		standin.Main()
	}
	os.Exit(m.Run())
}

func TestARightCompilerPasses(t *testing.T) {
	t.Setenv(standin.BugsVariable, "none")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	compiler, err := prepcheck.NewCompiler(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	prepcheck.TestCompiler(t, compiler, prepcheck.Programs(8))
	if compiler.Spent() == 0 {
		t.Error("the compiler never ran")
	}
}
