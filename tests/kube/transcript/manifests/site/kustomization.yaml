namePrefix: shop-
resources: [site.yaml]
configMapGenerator: [{name: settings, literals: [colour=green]}]
