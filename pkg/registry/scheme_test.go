package registry

import (
	"math/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/apitesting/fuzzer"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metafuzzer "k8s.io/apimachinery/pkg/apis/meta/fuzzer"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/randfill"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func TestEveryKindSurvivesBeingServedAndSentBack(t *testing.T) {
	scheme, err := newScheme()
	require.NoError(t, err)
	codecs := serializer.NewCodecFactory(scheme)
	codec := codecs.LegacyCodec(v1beta1.GroupVersion)
	filler := fuzzer.FuzzerFor(metafuzzer.Funcs, rand.NewSource(1), codecs).NumElements(1, 2).
		Funcs(func(raw *runtime.RawExtension, _ randfill.Continue) { raw.Raw = []byte(`{"any":"shape"}`) })
	forgetKind := func(obj runtime.Object) error {
		obj.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
		return nil
	}

	internal := schema.GroupVersion{Group: v1beta1.GroupVersion.Group, Version: runtime.APIVersionInternal}
	tried := 0
	for kind := range scheme.KnownTypes(internal) {
		if kind == "WatchEvent" {
			continue
		}
		for range 20 {
			stored, err := scheme.New(internal.WithKind(kind))
			require.NoError(t, err)
			filler.Fill(stored)
			served, err := runtime.Encode(codec, stored)
			require.NoError(t, err)
			back, err := runtime.Decode(codec, served)
			require.NoError(t, err)
			if meta.IsListType(back) {
				require.NoError(t, meta.EachListItem(back, forgetKind))
			}
			require.True(t, equality.Semantic.DeepEqual(stored, back), "%s", served)
		}
		tried++
	}
	assert.GreaterOrEqual(t, tried, 20)
}
