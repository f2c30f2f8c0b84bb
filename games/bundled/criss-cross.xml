<PokerGame name="Criss-cross">
  <Description>
    Five cards each and five in a cross, turned one at a time. Play your cards with either the
    row or the column.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>9</MaxPlayers>
  <Ante>5</Ante>
  <MinBet>10</MinBet>
  <MaxBet>50</MaxBet>
  <Betting limit="spread" betcap="4"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="player" count="5"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Top" cardtype="community" cardvisibility="all"
              board="column"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Right" cardtype="community" cardvisibility="all" board="row"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Bottom" cardtype="community" cardvisibility="all"
              board="column"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Left" cardtype="community" cardvisibility="all" board="row"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Centre" cardtype="community" cardvisibility="all"
              board="row column"/>
    <Sequence type="bet"/>
  </Sequences>
  <Showdown>
    <Hand ranking="high" board="row column"/>
  </Showdown>
</PokerGame>
