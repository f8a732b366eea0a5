cmocka = declare_dependency(dependencies: dependency('cmocka'), include_directories: include_directories('.'))

# A layer's tests link only to that layer and those below it, so a call upward fails to link.
layers = {
  'base': [base, ['arena', 'cgroup', 'encoding', 'gzip', 'hash_set', 'json', 'lru', 'settings', 'text', 'workers', 'xml']],
  'formats': [formats, ['avro', 'codec', 'parquet', 'thrift']],
  'storage': [storage, ['azure_cloud', 'boundary', 'credential_cache', 'file', 'location', 'pattern', 'sigv4']],
  'auth': [auth, ['jwks', 'secret', 'session_cache', 'throttle']],
  'catalog': [catalog, ['cache', 'manifest_cache', 'places', 'queues']],
  'cli': [cli, ['memory']],
}
foreach layer, tests : layers
  foreach name : tests[1]
    program = executable(
      '@0@_@1@'.format(layer, name),
      layer / 'test_@0@.c'.format(name),
      dependencies: [tests[0], cmocka],
    )
    test(name, program, suite: layer)
  endforeach
endforeach

subdir('iceberg')
