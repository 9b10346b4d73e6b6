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

var pluginPlatforms = []struct{ system, architecture string }{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"},
}

func (r release) dist() error {
	files := map[string][]byte{"install.yaml": []byte(namespace)}
	for _, architecture := range architectures {
		binaries, err := r.compile("linux", architecture, programs...)
		if err == nil {
			files[fmt.Sprintf("telark_%s_linux_%s.tar.gz", r.version, architecture)], err = executablesOf(binaries)
		}
		if err != nil {
			return err
		}
	}
	for _, p := range pluginPlatforms {
		binaries, err := r.compile(p.system, p.architecture, plugin)
		if err == nil {
			files[fmt.Sprintf("%s_%s_%s_%s.tar.gz", plugin, r.version, p.system, p.architecture)], err = executablesOf(binaries)
		}
		if err != nil {
			return err
		}
	}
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
	_, err := os.Stdout.Write(checksums)
	return err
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
