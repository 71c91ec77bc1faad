// Package cc runs MIR as native code by way of C and the machine's C compiler.
package cc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/prepcheck/prepcheck/internal/base/child"
)

// ErrNoCompiler is wrapped by the error for a C compiler that cannot be found.
var ErrNoCompiler = errors.New("no C compiler")

// Compiler is a C compiler with its flags.
type Compiler struct {
	command []string
	flags   []string // from $CFLAGS
}

// FindCompiler returns $CC, or else cc, with $CFLAGS.
func FindCompiler() (Compiler, error) {
	command, err := shell.Fields(os.Getenv("CC"), nil)
	if err != nil {
		return Compiler{}, fmt.Errorf("%w: $CC: %w", ErrNoCompiler, err)
	}
	if len(command) == 0 {
		command = []string{"cc"}
	}
	_, err = exec.LookPath(command[0])
	if err != nil {
		return Compiler{}, fmt.Errorf("%w: %q was not found; install one, or name it in $CC", ErrNoCompiler, command[0])
	}
	flags, err := shell.Fields(os.Getenv("CFLAGS"), nil)
	if err != nil {
		return Compiler{}, fmt.Errorf("%w: $CFLAGS: %w", ErrNoCompiler, err)
	}
	return Compiler{command, flags}, nil
}

// Compile builds an executable from C source, at -O3 and for this machine.
// The flags come after those, and $CFLAGS last.
func (c Compiler) Compile(ctx context.Context, source []byte, executable string, flags ...string) error {
	defaults := []string{"-O3", "-pipe"}
	if !slices.ContainsFunc(c.flags, namesMachine) {
		defaults = append(defaults, "-march=native")
		if runtime.GOARCH == "arm64" {
			defaults[1] = "-mcpu=native"
		}
	}
	args := slices.Concat(c.command[1:], defaults, flags, c.flags, []string{"-o", executable, "-x", "c", "-", "-lm"})
	compile := child.Foreign(ctx, c.command[0], args...)
	compile.Env = append(os.Environ(), "TMPDIR="+filepath.Dir(executable)) // a compiler that is killed leaves its files behind
	compile.Stdin = bytes.NewReader(source)
	output, err := compile.CombinedOutput()
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return fmt.Errorf("%s: %w\n%.2000s", c.command[0], err, output)
	}
	return nil
}

func namesMachine(flag string) bool {
	return strings.HasPrefix(flag, "-march=") || strings.HasPrefix(flag, "-mcpu=") || strings.HasPrefix(flag, "--target")
}
