package handover

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnObjectIsDescribedByItsDeployersFieldsAndThoseOfTheEarlierFile(t *testing.T) {
	const port = `'k:{"port":80,"protocol":"TCP"}'`
	for name, c := range map[string]struct{ kind, live, deployer, other, earlier, want string }{
		"items by their keys": {
			live:     `spec: {ports: [{port: 80, protocol: TCP, nodePort: 30000, name: a}, {port: 81, protocol: TCP}]}`,
			deployer: `"f:spec": {"f:ports": {` + port + `: {"f:name": {}}}}`, other: `"f:spec": {"f:ports": {'k:{"port":81,"protocol":"TCP"}': {}}}`,
			want: `spec: {ports: [{port: 80, protocol: TCP, name: a}]}`,
		},
		"a field that another has edited": {
			live: `spec: {ports: [{port: 80, protocol: TCP, name: b, nodePort: 30000}]}`, other: `"f:spec": {"f:ports": {` + port + `: {"f:name": {}}}}`,
			earlier: `spec: {gone: x, ports: [{port: 80, name: a, nodePort: null}]}`, want: `spec: {ports: [{port: 80, protocol: TCP, name: b}]}`,
		},
		"values that are written whole": {
			live: `spec: {args: [a, b], selector: {app: web}}`, deployer: `"f:spec": {"f:args": {}, "f:selector": {}}`, want: `spec: {args: [a, b], selector: {app: web}}`,
		},
		"a repeated key": {
			live: `env: [{name: A, value: "1"}, {name: A, value: "2"}]`, deployer: `"f:env": {'k:{"name":"A"}': {}}`, want: `env: [{name: A, value: "1"}, {name: A, value: "2"}]`,
		},
		"empty defaults": {
			live:     `spec: {resources: {limits: {cpu: "1"}}, securityContext: {}, emptyDir: {}, replicas: 1}`,
			deployer: `"f:spec": {"f:resources": {}, "f:securityContext": {}, "f:emptyDir": {}, "f:replicas": {}}`, other: `"f:spec": {"f:resources": {"f:limits": {}}}`,
			want: `spec: {emptyDir: {}}`,
		},
		"stringData": {
			kind: "Secret", live: `data: {a: MQ==, b: Mg==}`, deployer: `"f:data": {"f:b": {}}`, earlier: `stringData: {a: bad, gone: x}`, want: `data: {a: MQ==, b: Mg==}`,
		},
		"stringData beside another's key": {
			kind: "Secret", live: `data: {a: MQ==, b: Mg==}`, other: `"f:data": {"f:b": {}}`, earlier: `stringData: {a: bad}`, want: `stringData: {a: "1"}`,
		},
	} {
		object := func(metadata, content string) string {
			return fmt.Sprintf(`{apiVersion: v1, kind: %s, metadata: {name: c, %s}, %s}`, cmp.Or(c.kind, "Thing"), metadata, content)
		}
		const mark = "annotations: {meta.helm.sh/release-name: web}"
		live := parse(t, object(fmt.Sprintf(`%s, uid: u, managedFields: [{manager: other, operation: Update, fieldsV1: {%s}},
  {manager: helm, operation: Update, fieldsV1: {"f:metadata": {"f:annotations": {"f:meta.helm.sh/release-name": {}}}, %s}}]`, mark, c.other, c.deployer), c.live))
		assert.Equal(t, parse(t, object(mark, c.want)), Describe(live, parse(t, object("", c.earlier)).Object, false), name)
	}
}
