package main

import (
	"bytes"
	"errors"
	"fmt"
	"syscall"

	"sigs.k8s.io/yaml"
)

// largestFile gives the plugin the largest file that it accepts.
// The plugin runs in no container, so there is no memory limit to compare with.
func (b *bench) largestFile() {
	const limit = 16 << 20
	deployment := workload("shop", "web", "web:0")
	deployment.APIVersion, deployment.Kind = "apps/v1", "Deployment"
	document := append(must(yaml.Marshal(deployment)), "---\n"...)
	file := append(bytes.Repeat(document, limit/len(document)), bytes.Repeat([]byte("\n"), limit%len(document))...)
	validate := func(content []byte) (peak float64, _ error) {
		cmd := b.telark.Command(b.ctx, "kubectl-telark", "validate", "-f", "-")
		// Clear the sandbox's environment, so that Go uses its default settings, as it does for a user.
		cmd.Stdin, cmd.Env = bytes.NewReader(content), nil
		if said, err := cmd.CombinedOutput(); err != nil {
			return 0, errors.Join(err, fmt.Errorf("%s", said))
		}
		return float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024, nil
	}
	b.record(newRow("A file of 16 MiB: the plugin", "MiB", series{must(validate(file))}, nil))
	_, err := validate(append(file, '\n'))
	refusedWith("larger than 16 MiB", err)
}
