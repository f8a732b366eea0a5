# Only clang can link these, so `tests/run fuzz` asks for them by name. surroundings.h explains the wrapping.
fuzz_support = static_library(
  'fuzz_support',
  'fuzz.c',
  'mutator.c',
  'reading_back.c',
  'surroundings.c',
  dependencies: iceberg,
)
fuzz_targets = []
foreach name : ['commits', 'manifests', 'metadata', 'parquet', 'requests', 'settings', 'stores', 'text', 'tokens']
  sources = ['fuzz_@0@.c'.format(name)]
  wrapped = ['fopen64', 'http_send', 'clock_now_ms', 'random_bytes']
  if name == 'text'
    wrapped += 'db_read_cursor_keyring'
  elif name == 'requests'
    sources += 'connection.c'
    wrapped += [
      'MHD_get_connection_info',
      'MHD_get_connection_values',
      'MHD_lookup_connection_value',
      'MHD_lookup_connection_value_n',
      'catalog_issue_token',
    ]
  endif
  fuzz_targets += executable(
    name,
    sources,
    link_whole: fuzz_support,
    dependencies: cli,
    link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=' + ',--wrap='.join(wrapped)],
    build_by_default: false,
  )
endforeach
alias_target('fuzz-targets', fuzz_targets)
