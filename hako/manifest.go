package hako

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// manifestNames are tried in this order in each folder.
var manifestNames = []string{"hako.toml", "hakorune.toml", "nyash.toml"}

// manifest says which file each name in a `using` stands for.
type manifest struct {
	path     string
	aliases  map[string]string
	modules  map[string]string // name → file, of modules, exports and packages
	roots    map[string]string // the start of a name → folder
	searched []string          // folders
}

// manifestsFor lists those in the folders above a source file, the nearest first, and then the working folder's.
func manifestsFor(source string) []string {
	var paths []string
	for _, dir := range append(foldersAbove(source), ".") {
		found := slices.IndexFunc(manifestNames, func(name string) bool { return isFile(filepath.Join(dir, name)) })
		if found >= 0 {
			paths = append(paths, filepath.Join(dir, manifestNames[found]))
		}
	}
	return paths
}

// foldersAbove lists them from the nearest up, each relative if path is.
func foldersAbove(path string) []string {
	dir := filepath.Dir(path)
	folders := []string{dir}
	absolute, _ := filepath.Abs(dir) // on failure it is empty, and only dir is tried
	for absolute != "" && absolute != filepath.Dir(absolute) {
		absolute, dir = filepath.Dir(absolute), filepath.Join(dir, "..")
		folders = append(folders, dir)
	}
	return folders
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// table is a TOML table whose keys are the user's own names.
type table = map[string]any

func readTOML(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, err = toml.Decode(decode(data), into)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readManifest(path string) (*manifest, error) {
	m := &manifest{path: path, aliases: map[string]string{}, modules: map[string]string{}, roots: map[string]string{}}
	return m, m.read()
}

func (m *manifest) read() error {
	var file struct {
		Modules, Using table
		Aliases        map[string]string
		Roots          map[string]string `toml:"module_roots"`
	}
	err := readTOML(m.path, &file)
	if err != nil {
		return err
	}
	dir := filepath.Dir(m.path)
	for prefix, root := range file.Roots {
		m.roots[prefix] = within(dir, root)
	}
	m.addModules("", file.Modules, dir)
	workspace, _ := file.Modules["workspace"].(table)
	for _, member := range stringsIn(workspace["members"]) {
		err = m.readMember(within(dir, member))
		if err != nil {
			return err
		}
	}
	m.addUsing(file.Using, dir)
	for alias, target := range file.Aliases {
		m.aliases[alias] = target
	}
	return nil
}

// readMember adds what a hako_module.toml exports.
func (m *manifest) readMember(path string) error {
	var file struct {
		Module  struct{ Name string }
		Exports table
		Aliases map[string]string
	}
	err := readTOML(path, &file)
	if err != nil {
		return err
	}
	m.addModules(file.Module.Name+".", file.Exports, filepath.Dir(path))
	for alias, target := range file.Aliases {
		m.aliases[alias] = target
	}
	return nil
}

// addModules adds the files in nested tables under dotted names. The first file for a name stays.
func (m *manifest) addModules(prefix string, entries table, dir string) {
	for key, entry := range entries {
		switch entry := entry.(type) {
		case string:
			m.modules[prefix+key] = cmp.Or(m.modules[prefix+key], within(dir, entry))
		case table:
			m.addModules(prefix+key+".", entry, dir)
		}
	}
}

func (m *manifest) addUsing(using table, dir string) {
	for _, path := range stringsIn(using["paths"]) {
		m.searched = append(m.searched, within(dir, path))
	}
	aliases, _ := using["aliases"].(table)
	for alias, target := range aliases {
		m.aliases[alias], _ = target.(string)
	}
	for name, entry := range using {
		pkg, _ := entry.(table)
		path, isPackage := pkg["path"].(string)
		if !isPackage || name == "aliases" {
			continue
		}
		if !IsSource(path) {
			main, _ := pkg["main"].(string)
			path = filepath.Join(path, cmp.Or(main, filepath.Base(path)+Extension))
		}
		m.modules[name] = cmp.Or(m.modules[name], within(dir, path))
	}
}

func stringsIn(array any) []string {
	var texts []string
	items, _ := array.([]any)
	for _, item := range items {
		text, isString := item.(string)
		if isString {
			texts = append(texts, text)
		}
	}
	return texts
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// listed returns the file that the manifest gives for a name, whether or not it exists, or "".
func (m *manifest) listed(target string) string { return m.modules[cmp.Or(m.aliases[target], target)] }

// resolve returns the file that a `using` in the folder dir names, or "".
func (m *manifest) resolve(target, dir string) string {
	target = cmp.Or(m.aliases[target], target)
	for _, path := range m.candidates(target, dir) {
		if isFile(path) {
			return path
		}
	}
	return ""
}

func (m *manifest) candidates(target, dir string) []string {
	if m.modules[target] != "" {
		return []string{m.modules[target]}
	}
	if IsSource(target) {
		return []string{within(dir, target), within(filepath.Dir(m.path), target)}
	}
	parts := strings.Split(target, ".")
	for n := len(parts); n > 0; n-- {
		root := m.roots[strings.Join(parts[:n], ".")]
		if root != "" {
			rest := parts[min(n, len(parts)-1):] // a root's own name stands for the file named like its last part
			return []string{filepath.Join(root, filepath.Join(rest...)+Extension)}
		}
	}
	var paths []string
	for _, folder := range append([]string{dir}, m.searched...) {
		paths = append(paths, filepath.Join(folder, filepath.Join(parts...)+Extension))
	}
	return paths
}
