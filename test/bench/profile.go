package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"

	"k8s.io/client-go/kubernetes"
)

var notInAFileName = regexp.MustCompile(`\W+`)

// profile writes CPU profiles of the next ten seconds, and then heap profiles, if BENCH_PROFILES names a directory.
// Profiling slows the programs down, so do not use the results of such a run.
func (b *bench) profile(name string) {
	dir := os.Getenv("BENCH_PROFILES")
	if dir == "" {
		return
	}
	kube := must(kubernetes.NewForConfig(b.telark.Config)).RESTClient()
	for program, get := range map[string]func(context.Context, string) ([]byte, error){
		"apiserver": b.telark.APIServer.Get, "controllers": b.telark.Controllers.Get,
		"kube-apiserver": func(ctx context.Context, path string) ([]byte, error) { return kube.Get().RequestURI(path).DoRaw(ctx) },
	} {
		go func() {
			for _, kind := range [][2]string{{"cpu", "profile?seconds=10"}, {"heap", "heap"}} {
				profile, err := get(b.ctx, "/debug/pprof/"+kind[1])
				if err == nil {
					err = os.WriteFile(filepath.Join(dir, notInAFileName.ReplaceAllString(name, "-")+"."+program+"."+kind[0]), profile, 0o600)
				}
				if err != nil {
					b.say("No profile of %s: %v", program, err)
				}
			}
		}()
	}
}
