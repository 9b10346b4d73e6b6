package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const namespace = `apiVersion: v1
kind: Namespace
metadata:
  name: telark
  labels:
    pod-security.kubernetes.io/enforce: restricted
`

const plugin = "kubectl-telark"

func (r release) dist() error {
	files, err := r.archives()
	if err != nil {
		return err
	}
	files["install.yaml"] = []byte(namespace)
	for _, chart := range []string{"telark-crds", "telark"} {
		packaged, manifests, err := r.chart(chart)
		if err != nil {
			return err
		}
		files["install.yaml"] = append(files["install.yaml"], manifests...)
		if files[filepath.Base(packaged)], err = os.ReadFile(packaged); err != nil {
			return err
		}
	}
	var checksums []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(files[name]), name)
	}
	files["checksums.txt"] = checksums
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(out, name), content, 0o644); err != nil {
			return err
		}
	}
	_, err = os.Stdout.Write(checksums)
	return err
}

// archives returns the archives of the programs and of the plugin, by file name.
func (r release) archives() (map[string][]byte, error) {
	platforms, err := r.chosenFrom(pluginPlatforms)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, p := range platforms {
		contents := map[string][]string{plugin: {plugin}}
		if slices.Contains(clusterPlatforms, p) {
			contents["telark"] = programs
		}
		for archive, programs := range contents {
			binaries, err := r.compile(p, programs...)
			if err != nil {
				return nil, err
			}
			name := fmt.Sprintf("%s_%s_%s_%s.tar.gz", archive, r.version, p.system, p.architecture)
			if files[name], err = executablesOf(binaries); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// chart packages a chart, and renders it with its defaults.
func (r release) chart(name string) (packaged string, manifests []byte, err error) {
	helm := func(args ...string) ([]byte, error) {
		cmd := exec.Command(r.helm, args...)
		cmd.Stderr = os.Stderr
		return cmd.Output()
	}
	if _, err := helm("package", filepath.Join("charts", name), "--destination", out, "--version", r.version, "--app-version", r.version); err != nil {
		return "", nil, err
	}
	packaged = filepath.Join(out, name+"-"+r.version+".tgz")
	args := []string{"template", name, packaged, "--namespace", "telark"}
	if r.registry != "" {
		args = append(args, "--set-string", "image.registry="+r.registry)
	}
	manifests, err = helm(args...)
	return packaged, manifests, err
}
