package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prepcheck/prepcheck/corpus"
)

const configFile = "prepcheck.toml"

// setting is a value of the settings file, as the words that a flag would be given.
type setting struct {
	words  []string
	isList bool
}

// UnmarshalTOML implements toml.Unmarshaler.
func (s *setting) UnmarshalTOML(value any) error {
	switch value := value.(type) {
	case string, int64, bool:
		s.words = append(s.words, fmt.Sprint(value))
	case []any:
		s.isList = true
		for _, item := range value {
			if err := s.UnmarshalTOML(item); err != nil {
				return err
			}
		}
	default:
		return errors.New("want a string, a whole number, true, false or a list")
	}
	return nil
}

// applyConfig sets, from a file, the flags that the command line has not set.
func applyConfig(path string, flags *pflag.FlagSet) error {
	text, err := corpus.ReadText(path)
	if errors.Is(err, os.ErrNotExist) && !flags.Changed("config") {
		return nil
	} else if err != nil {
		return err
	}
	var settings map[string]setting
	if err := toml.Unmarshal(text, &settings); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		flag := flags.Lookup(strings.ReplaceAll(key, "_", "-"))
		if flag == nil || key == "config" || key == "accept" || key == "help" {
			return fmt.Errorf("%s: no setting named %q; the settings are the flags of prepcheck verify", path, key)
		}
		if flag.Changed {
			continue
		}
		if list, ok := flag.Value.(pflag.SliceValue); ok && settings[key].isList { // whose items may hold commas
			err, flag.Changed = list.Replace(settings[key].words), true
		} else if len(settings[key].words) != 1 {
			err = errors.New("want one value, not a list")
		} else {
			err = flags.Set(flag.Name, settings[key].words[0])
		}
		if err != nil {
			return fmt.Errorf("%s: %s: %w", path, key, err)
		}
	}
	return nil
}

var (
	//go:embed templates/prepcheck.toml
	configTemplate string
	//go:embed templates/workflow.yml
	workflowTemplate string
)

func initCommand() *cobra.Command {
	var optimizer string
	c := &cobra.Command{
		Use:   "init",
		Short: "Write prepcheck.toml and a CI workflow",
		Long:  "Write prepcheck.toml and a GitHub Actions workflow that runs verify. A file that is there already is left alone.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			line := []byte("# optimizer = \"./my-optimizer\"\n")
			if optimizer != "" {
				line, _ = toml.Marshal(map[string]string{"optimizer": optimizer})
			}
			return cmp.Or(
				writeNew(configFile, strings.Replace(configTemplate, "OPTIMIZER\n", string(line), 1)),
				writeNew(filepath.Join(".github", "workflows", "prepcheck.yml"), workflowTemplate))
		},
	}
	c.Flags().StringVar(&optimizer, "optimizer", "", "the `command` that runs your optimizer")
	return c
}

func writeNew(path, contents string) error {
	if _, err := os.Lstat(path); err == nil {
		return say(path + " is there already, and was left alone\n")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := corpus.WriteFile(path, []byte(contents), 0o666); err != nil {
		return err
	}
	return say("wrote " + path + "\n")
}
