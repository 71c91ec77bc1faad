package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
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
			err := s.UnmarshalTOML(item)
			if err != nil {
				return err
			}
		}
	default:
		return errors.New("want a string, a whole number, true, false or a list")
	}
	return nil
}

// config is the file of settings, and what it has set.
type config struct {
	path string
	dir  string // absolute; what the paths and commands in the file start from
	sets map[string]bool
}

var (
	// pathSettings name files or folders.
	pathSettings = []string{"dirs", "known", "baseline", "out", "junit", "markdown", "html"}
	// gateSettings size or report one run of verify, so other commands do not take them for their flags of those names.
	gateSettings = []string{"time", "seed", "json", "junit", "markdown", "html", "baseline"}
	// toolSettings choose the compiler and the optimizer. If the command line chooses one, none of them applies.
	toolSettings = []string{"compiler", "optimizer", "passes", "from-env", "helpers"}
)

// nearestConfig looks for the file of settings here and above, as far as the top of the repository.
func nearestConfig() (string, error) {
	here, err := os.Getwd()
	for dir := here; err == nil; dir = filepath.Dir(dir) {
		_, missing := os.Lstat(filepath.Join(dir, configFile))
		if missing == nil {
			return filepath.Join(dir, configFile), nil
		}
		if isRepositoryTop(dir) || dir == filepath.Dir(dir) {
			break
		}
	}
	return "", err
}

func isRepositoryTop(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// dirOf is the folder that the command in a flag runs in.
func (c *config) dirOf(flag string) string {
	if c.sets[flag] {
		return c.dir
	}
	return ""
}

// apply sets, from the file, the flags that the command line has not set. skipped lists the settings that are not for this command.
func (c *config) apply(flags *pflag.FlagSet, skipped ...string) (err error) {
	path := c.path
	if !flags.Changed("config") {
		path, err = nearestConfig()
		c.dir = filepath.Dir(path)
	}
	if err != nil || path == "" {
		return err
	}
	if !filepath.IsAbs(c.dir) { // the paths in a file that the user names start from the current folder
		c.dir = ""
	}
	settings, err := readSettings(path)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(toolSettings, flags.Changed) {
		skipped = slices.Concat(skipped, toolSettings)
	}
	c.sets = map[string]bool{}
	known := flags.Lookup("known")
	if known != nil && !known.Changed {
		_ = known.Value.Set(c.resolve(defaultKnown)) // any string will do
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		flag := flags.Lookup(strings.ReplaceAll(key, "_", "-"))
		if flag == nil || flag.Changed || slices.Contains(skipped, flag.Name) {
			continue
		}
		err := c.set(flags, flag, settings[key])
		if err != nil {
			return fmt.Errorf("%s: %s: %w", path, key, err)
		}
	}
	return nil
}

func readSettings(path string) (map[string]setting, error) {
	text, err := corpus.ReadText(path)
	if err != nil {
		return nil, err
	}
	var settings map[string]setting
	err = toml.Unmarshal(text, &settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	verify := verifyCommand().Flags()
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if verify.Lookup(strings.ReplaceAll(key, "_", "-")) == nil || key == "config" || key == "accept" {
			return nil, fmt.Errorf("%s: no setting named %q; the settings are the flags of prepcheck verify", path, key)
		}
	}
	return settings, nil
}

// resolve returns a path of the file's as it is from the current folder.
func (c *config) resolve(path string) string {
	if c.dir == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	here, err := os.Getwd()
	if err == nil && here == c.dir {
		return path
	}
	return filepath.Join(c.dir, path)
}

func (c *config) set(flags *pflag.FlagSet, flag *pflag.Flag, value setting) error {
	c.sets[flag.Name] = true
	if slices.Contains(pathSettings, flag.Name) {
		for i, path := range value.words {
			value.words[i] = c.resolve(path)
		}
	}
	list, takesList := flag.Value.(pflag.SliceValue)
	switch {
	case takesList && value.isList: // whose items may hold commas
		flag.Changed = true
		return list.Replace(value.words)
	case len(value.words) != 1:
		return errors.New("want one value, not a list")
	}
	return flags.Set(flag.Name, value.words[0])
}
