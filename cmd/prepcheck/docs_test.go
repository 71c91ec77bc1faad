package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// example is a command on a page of the manual, with the output that the page shows for it.
type example struct {
	command string
	shown   []string
}

var inlineCommand = regexp.MustCompile("`((?:prepcheck|hakorune) [a-z-]+[^`]*)`")

// examplesIn finds the lines of sh blocks, the lines after "$ " in other blocks, and whole commands in the text.
func examplesIn(page string) []example {
	var examples []example
	for i, part := range strings.Split(page, "```") {
		language, code, _ := strings.Cut(part, "\n")
		switch {
		case i%2 == 0:
			for _, match := range inlineCommand.FindAllStringSubmatch(part, -1) {
				examples = append(examples, example{command: match[1]})
			}
		case language == "sh":
			for line := range strings.Lines(code) {
				command, _, _ := strings.Cut(line, " # ")
				examples = append(examples, example{command: strings.TrimSpace(command)})
			}
		default:
			for _, session := range strings.Split("\n"+code, "\n$ ")[1:] {
				lines := strings.Split(strings.TrimSpace(session), "\n")
				examples = append(examples, example{command: lines[0], shown: lines[1:]})
			}
		}
	}
	return examples
}

var (
	spaces  = regexp.MustCompile(`[ \t]+`)
	seconds = regexp.MustCompile(`\([0-9.]+ s\)`)
)

// firstMissing returns the first shown line that the output lacks, in order. A … stands for any text.
func (e example) firstMissing(output string) string {
	plain := func(text string) string { return spaces.ReplaceAllString(seconds.ReplaceAllString(text, "(s)"), " ") }
	output = plain(output)
	for _, line := range e.shown {
		for piece := range strings.SplitSeq(plain(line), "…") {
			_, rest, found := strings.Cut(output, strings.TrimSpace(piece))
			if !found {
				return line
			}
			output = rest
		}
	}
	return ""
}

// shortened gives less work to a long command whose output is not shown.
func (e example) shortened() string {
	less := map[string]string{"fuzz": " --count 20", "bench": " --case linidx --size 50 --runs 1", "verify": " --programs 6 --no-benchmarks"}
	words := strings.Fields(e.command)
	if len(e.shown) > 0 || len(words) < 2 || words[0] != "prepcheck" {
		return e.command
	}
	if slices.Contains(words, "--time") {
		return e.command + " --time 3s"
	}
	return e.command + less[words[1]]
}

var assignment = regexp.MustCompile(`^[A-Z]+=`)

// follow runs a page's commands in a folder, as a reader would. Only where the subject has bugs may one find something.
func follow(t *testing.T, page, dir string, hasBugs bool) {
	top, _ := filepath.Abs("../..")
	hakorune := os.Getenv("HAKORUNE")
	variables := "hakorune() { \"$HAKORUNE\" \"$@\"; }\n"
	for _, e := range examplesIn(readFile(t, filepath.Join(top, page))) {
		needsHakorune := slices.Contains(strings.Fields(e.command), "hakorune")
		switch {
		case strings.HasPrefix(e.command, "go "):
			if !strings.Contains(readFile(t, filepath.Join(top, ".ci/run")), e.command+"\n") {
				t.Errorf(".ci/run does not run %s", e.command)
			}
			continue
		case assignment.MatchString(e.command):
			variables += e.command + "\n"
			continue
		case needsHakorune && hakorune == "":
			continue
		}
		shell := exec.CommandContext(t.Context(), "sh", "-c", variables+strings.ReplaceAll(e.shortened(), "--compiler hakorune", `--compiler "$HAKORUNE"`))
		shell.Dir, shell.Env = dir, append(os.Environ(), "PREPCHECK="+top)
		output, err := shell.CombinedOutput()
		var exited *exec.ExitError
		found := errors.As(err, &exited) && exited.ExitCode() == 1 && strings.Contains(string(output), "FAIL: ")
		if err != nil && (!found || !hasBugs && !needsHakorune) {
			t.Fatalf("%s: %v\n%s", e.command, err, output)
		}
		missing := e.firstMissing(string(output))
		if missing != "" {
			t.Errorf("%s does not print %q:\n%s", e.command, missing, output)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(contents)
}

func TestTheCommandsOfTheReadme(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	setUp := exec.CommandContext(t.Context(), "sh", "-e")
	setUp.Dir, setUp.Stdin = dir, strings.NewReader(readFile(t, "testdata/readers_files.sh"))
	output, err := setUp.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	follow(t, "README.md", dir, false)
}

func TestTheTour(t *testing.T) {
	t.Parallel()
	follow(t, "docs/tour.md", t.TempDir(), true)
}

func TestTheWalkThrough(t *testing.T) {
	source := os.Getenv("HAKORUNE_SOURCE")
	if source == "" {
		t.Skip("HAKORUNE_SOURCE does not name Hakorune's source tree")
	}
	dir := t.TempDir() // stands in for that tree, which is not to be written to
	for _, name := range []string{"lang", "apps", "hako.toml", "nyash.toml"} {
		err := os.Symlink(filepath.Join(source, name), filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
	}
	follow(t, "docs/walkthrough.md", dir, true)
}

var (
	link    = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	code    = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	marks   = regexp.MustCompile(`[^\w -]`)
)

func TestEachLinkOfTheManualLeadsSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(readFile(t, page), ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			text, err := os.ReadFile(target)
			isNamed := func(h []string) bool {
				return strings.ReplaceAll(marks.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
			}
			if err != nil || anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(text), -1), isNamed) {
				t.Errorf("%s: the link to %s leads nowhere", page, match[1])
			}
		}
	}
}
