package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/subject/command"
)

var (
	//go:embed templates/prepcheck.toml
	configTemplate string
	//go:embed templates/workflow.yml
	workflowTemplate string
)

func initCommand() *cobra.Command {
	var compiler, optimizer, from, ref string
	c := &cobra.Command{
		Use:   "init",
		Short: "Write prepcheck.toml and a CI workflow",
		Long: `Write prepcheck.toml and a GitHub Actions workflow that runs verify. A file that is there already is left alone.

The workflow builds prepcheck from the place that --from names: a Git repository, at the version
that is running, or a folder of your own repository. Without --from, it takes the repository
from the Actions variable PREPCHECK_REPOSITORY.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			install, err := installScript(from, cmp.Or(ref, ownRevision()))
			if err != nil {
				return err
			}
			line := []byte("# optimizer = \"./my-optimizer\"\n")
			if optimizer != "" {
				line, _ = toml.Marshal(map[string]string{"optimizer": optimizer})
			}
			compilerLine := []byte("# compiler = \"target/release/hakorune\"\n")
			if compiler != "" {
				compilerLine, _ = toml.Marshal(map[string]string{"compiler": compiler})
			}
			if from == "" {
				warn("without --from, the workflow needs the Actions variable PREPCHECK_REPOSITORY, which says where prepcheck's source is")
			}
			settings := strings.NewReplacer("OPTIMIZER\n", string(line), "COMPILER\n", string(compilerLine)).Replace(configTemplate)
			return cmp.Or(writeNew(configFile, settings), writeWorkflow(install))
		},
	}
	c.Flags().StringVar(&compiler, "compiler", "", "the `path` of your Hakorune executable")
	c.Flags().StringVar(&optimizer, "optimizer", "", "the `command` that runs your optimizer")
	c.Flags().StringVar(&from, "from", "", "the Git repository, or the folder of yours, that holds prepcheck's `source`")
	c.Flags().StringVar(&ref, "ref", "", "the `commit` or tag of that repository to build (default that of this prepcheck)")
	return c
}

// writeWorkflow puts it at the top of the repository, as GitHub looks nowhere else. It runs in the current folder.
func writeWorkflow(install string) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	top := repositoryTop(here)
	down, _ := filepath.Rel(top, here) // both are absolute
	up, _ := filepath.Rel(here, top)
	if strings.ContainsAny(down, "\"\\$*?[") || strings.ContainsFunc(down, unicode.IsControl) {
		return fmt.Errorf("a workflow cannot name the folder %q; rename it, or run init at the top of the repository", down)
	}
	folder := filepath.ToSlash(down)
	install = strings.ReplaceAll(install, "\n", "\n          ")
	fields := strings.NewReplacer("INSTALL", install, "FOLDER/", strings.TrimPrefix(folder+"/", "./"), "FOLDER", folder)
	return writeNew(filepath.Join(up, ".github", "workflows", "prepcheck.yml"), fields.Replace(workflowTemplate))
}

// repositoryTop returns the nearest folder with a .git, here or above; or else this one.
func repositoryTop(here string) string {
	for dir := here; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isRepositoryTop(dir) {
			return dir
		}
	}
	return here
}

// ownRevision returns the commit or the tag that this program was built from, or "".
func ownRevision() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	return strings.TrimPrefix(versionText(), "(devel)")
}

// installScript returns the shell commands that install prepcheck.
func installScript(from, ref string) (string, error) {
	if strings.Contains(from+ref, "${{") || strings.ContainsFunc(from+ref, unicode.IsControl) || strings.HasPrefix(ref, "-") {
		return "", errors.New("--from and --ref cannot hold a control character or ${{, and --ref cannot start with -")
	}
	if filepath.IsLocal(from) && isFolder(from) {
		if !isFolder(filepath.Join(from, "cmd", "prepcheck")) {
			return "", fmt.Errorf("%s does not hold prepcheck's source: it has no cmd/prepcheck", from)
		}
		return "go -C " + command.Quoted("./"+filepath.ToSlash(filepath.Clean(from))) + " install ./cmd/prepcheck", nil
	}
	repository, commit := command.Quoted(from), command.Quoted(ref)
	switch {
	case from == "":
		repository = `"${PREPCHECK_REPOSITORY:?set this Actions variable to the Git repository of prepcheck}"`
	case ref == "":
		return "", errors.New("this prepcheck does not know which commit it was built from; name it with --ref")
	case !filepath.IsAbs(from) && !strings.Contains(from, ":"):
		return "", fmt.Errorf("--from %s is no folder of this repository, no absolute path and no address of a Git repository", from)
	}
	if ref == "" {
		commit = `"${PREPCHECK_REF:?set this Actions variable to the commit of prepcheck}"`
	}
	return fmt.Sprintf(`git clone --quiet -- %s "$RUNNER_TEMP/prepcheck"
git -C "$RUNNER_TEMP/prepcheck" checkout --quiet %s
go -C "$RUNNER_TEMP/prepcheck" install ./cmd/prepcheck`, repository, commit), nil
}

func writeNew(path, contents string) error {
	_, err := os.Lstat(path)
	if err == nil {
		return say(path + " is there already, and was left alone\n")
	}
	err = os.MkdirAll(filepath.Dir(path), 0o777)
	if err != nil {
		return err
	}
	err = corpus.WriteFile(path, []byte(contents), 0o666)
	if err != nil {
		return err
	}
	return say("wrote " + path + "\n")
}
